import { useMemo, useRef, useState } from "react";
import type { EdgeChangeset, NodeChangeset, OnNodeDrag } from "reactflow";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { usePanels } from "@/components/editor/panels";
import { drop, landingOf, type Drag } from "@/lib/editor/edits/move";
import { edgeId } from "@/lib/editor/ids";
import { minus, ORIGIN } from "@/lib/editor/layout/geometry";
import type { Position } from "@/lib/flow/schema";
import { createDeriver, withDrag, type CanvasEdge, type CanvasNode } from "./elements";

/** React Flow's nodes and edges, and the handlers that select and drag them. A drag is one edit, made when it ends. */
export function useElements() {
  const editor = useEditor();
  const [derive] = useState(createDeriver);
  const elements = useEditorState(({ flow, placed, selected }) => derive(flow, placed, selected));
  const [drag, setDrag] = useState<Drag>();
  const grip = useRef<{ drag: Drag; start: Position }>(undefined);

  const handlers = useMemo(() => {
    function onChanges(changes: NodeChangeset<CanvasNode> | EdgeChangeset<CanvasEdge>) {
      const ids = new Set(editor.store.getState().selected);
      let changed = false;
      for (const change of changes) {
        if (change.type === "select") {
          changed = true;
          if (change.selected) ids.add(change.id);
          else ids.delete(change.id);
        } else if (change.type === "position" && change.position && change.id === grip.current?.drag.grabbed) {
          hold({ ...grip.current.drag, by: minus(change.position, grip.current.start) }, grip.current.start);
        }
      }
      if (changed) editor.select(ids);
    }

    function hold(next: Drag, start: Position) {
      grip.current = { drag: next, start };
      setDrag(next);
      const { into, edge } = landingOf(editor.store.getState().placed, next);
      const dropTarget = edge ? edgeId(edge) : (into ?? null);
      const panels = usePanels.getState();
      if (!panels.isDragging || dropTarget !== panels.dropTarget) usePanels.setState({ isDragging: true, dropTarget });
    }

    const onNodeDragStart: OnNodeDrag<CanvasNode> = (_event, { id, position }, nodes) =>
      hold({ ids: new Set(nodes.map((node) => node.id)), grabbed: id, by: ORIGIN }, position);

    function onNodeDragStop() {
      const held = grip.current?.drag;
      if (held) editor.edit((current) => drop(current, held, landingOf(editor.store.getState().placed, held)));
      grip.current = undefined;
      setDrag(undefined);
      usePanels.setState({ isDragging: false, dropTarget: null });
    }

    return { onNodesChange: onChanges, onEdgesChange: onChanges, onNodeDragStart, onNodeDragStop };
  }, [editor]);

  return { ...(drag ? withDrag(elements, editor.store.getState().placed, drag) : elements), ...handlers };
}
