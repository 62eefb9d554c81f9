import type { DragEvent } from "react";
import { useReactFlow } from "reactflow";
import { KIND_DRAG_TYPE } from "@/components/editor/add-kind";
import { dropFile } from "@/components/editor/clipboard";
import { useEditor } from "@/components/editor/editor-context";
import { usePanels } from "@/components/editor/panels";
import { useAddStep } from "@/components/resources/use-add-step";
import type { Placement } from "@/lib/editor";
import { edgeId } from "@/lib/editor/ids";
import { boxAround } from "@/lib/editor/layout/geometry";
import { containerAt, edgeAt } from "@/lib/editor/layout/targets";

/** Takes steps dragged from the palette: into an edge, into a loop, or onto the canvas. A file is pasted. */
export function usePaletteDrop() {
  const editor = useEditor();
  const addStep = useAddStep();
  const { screenToFlowPosition } = useReactFlow();

  function placementAt({
    clientX: x,
    clientY: y,
  }: DragEvent): Extract<Placement, { on: unknown } | { inside: unknown }> {
    const { placed } = editor.store.getState();
    const box = boxAround(screenToFlowPosition({ x, y }));
    const inside = containerAt(placed, box);
    const on = edgeAt(placed, inside, box);
    return on ? { on } : { inside, position: box };
  }

  return {
    onDragOver(event: DragEvent) {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
      if (!event.dataTransfer.types.includes(KIND_DRAG_TYPE)) return;
      event.preventDefault();
      const placement = placementAt(event);
      usePanels.setState({ dropTarget: "on" in placement ? edgeId(placement.on) : placement.inside });
    },
    onDragLeave: () => usePanels.setState({ dropTarget: null }),
    onDrop(event: DragEvent) {
      const [file] = event.dataTransfer.files;
      if (file) {
        event.preventDefault();
        return dropFile(editor, file, screenToFlowPosition({ x: event.clientX, y: event.clientY }));
      }
      const kind = event.dataTransfer.getData(KIND_DRAG_TYPE);
      if (!kind) return;
      event.preventDefault();
      usePanels.setState({ dropTarget: null });
      addStep(kind, placementAt(event));
    },
  };
}
