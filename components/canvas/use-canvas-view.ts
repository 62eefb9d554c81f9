import { useEffect, useLayoutEffect, useRef, type RefObject } from "react";
import { useReactFlow } from "reactflow";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { usePanels, type CanvasView } from "@/components/editor/panels";
import { boundsOf, canvasBox, centreOf, contains } from "@/lib/editor/layout/geometry";
import type { Position } from "@/lib/flow/schema";
import { FIT } from "./viewport";
import { useReveal } from "./use-reveal";

/** Lends the canvas's viewport to the rest of the editor, and keeps the open step in sight. */
export function useCanvasView(frame: RefObject<HTMLElement | null>): void {
  const editor = useEditor();
  const { fitView, getViewport, setViewport, screenToFlowPosition, flowToScreenPosition } = useReactFlow();
  const revealBox = useReveal();

  useEffect(() => {
    const element = frame.current as HTMLElement;
    let pointer: Position | undefined;
    // What a button of the toolbar adds belongs in the middle, and not under the button.
    const track = ({ clientX: x, clientY: y, target }: PointerEvent) =>
      (pointer = target instanceof Element && target.closest(".react-flow__panel") ? undefined : { x, y });
    const view: CanvasView = {
      focus: () => element.focus({ preventScroll: true }),
      // After the edit that came just before has been drawn.
      fit: () => requestAnimationFrame(() => void fitView(FIT)),
      reveal(key, readable) {
        requestAnimationFrame(() => {
          const placed = editor.store.getState().placed.get(key);
          if (placed) revealBox(canvasBox(placed), { readable });
        });
      },
      spot() {
        const box = element.getBoundingClientRect();
        return screenToFlowPosition(pointer && contains(box, pointer) ? pointer : centreOf(box));
      },
      toScreen: flowToScreenPosition,
    };
    usePanels.setState({ view });
    window.addEventListener("pointermove", track);
    return () => {
      window.removeEventListener("pointermove", track);
      usePanels.setState({ view: null });
    };
  }, [editor, frame, fitView, screenToFlowPosition, flowToScreenPosition, revealBox]);

  // The palette folds as the inspector opens, which moves the canvas's edge. The steps stay under the pointer.
  // As it unfolds they move along, or it would cover them.
  const hasInspector = useEditorState((state) => state.openKey !== null);
  const left = useRef<number>(undefined);
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const measure = () => (left.current = element.getBoundingClientRect().left);
    const before = left.current;
    const shift = before === undefined ? 0 : before - measure();
    const view = getViewport();
    if (shift > 0) void setViewport({ ...view, x: view.x + shift });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [frame, hasInspector, getViewport, setViewport]);

  // The inspector takes room from the canvas when it opens. Once it is open, a step pressed to drag it must stay put.
  const isOpen = useEditorState((state) => state.openKey !== null && !state.fullScreen);
  useEffect(() => {
    if (!isOpen) return;
    const waiting = requestAnimationFrame(() => {
      const { placed, openKey } = editor.store.getState();
      const open = placed.get(openKey ?? "");
      if (!open) return;
      const { key } = open.step;
      const near = open.graph.edges.flatMap(
        ({ from, to }) => placed.get(from === key ? to : to === key ? from : "") ?? [],
      );
      revealBox(canvasBox(open), { readable: true, around: boundsOf([open, ...near].map(canvasBox)) });
    });
    return () => cancelAnimationFrame(waiting);
  }, [editor, isOpen, revealBox]);
}
