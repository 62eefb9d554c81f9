import { Workspace } from "@/components/editor/workspace";

export default function EditorPage() {
  return <Workspace />;
}
