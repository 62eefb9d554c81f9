import { Workspace } from "@/components/workspace/workspace";

export default function EditorPage() {
  return <Workspace />;
}
