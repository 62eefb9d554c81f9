import { addKind } from "@/components/editor/add-kind";
import { useEditor } from "@/components/editor/editor-context";
import type { Placement } from "@/lib/editor";
import { useResources } from "./kinds";

/** As `addKind`. An app's operation gets the project's connection to that app, if there is just one. */
export function useAddStep() {
  const editor = useEditor();
  const { items: connections } = useResources("connections");
  return (choice: string, placement?: Placement, search?: string) =>
    addKind(editor, choice, placement, { search, connections });
}
