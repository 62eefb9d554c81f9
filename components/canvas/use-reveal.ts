import { useCallback } from "react";
import { useReactFlow, useReactFlowStoreApi } from "reactflow";
import { centreOf, minus, STEP_SIZE, type Box } from "@/lib/editor/layout/geometry";
import { FIT } from "./viewport";

const MARGIN = 32;
/** Room for the + that follows a step. */
const STUB = 48;
const READABLE_ZOOM = 0.45;
const NEIGHBOURS_ZOOM = 0.55;

/** The least shift that brings a span into view. Of one too long to fit, it shows the start. */
const shiftInto = (start: number, length: number, room: number) =>
  Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));

interface RevealOptions {
  /** Zooms in on the box if it would be too small to read. */
  readable?: boolean;
  /** A larger box, which is shown too as far as zooming out a little allows. */
  around?: Box;
}

/** Pans no further than it takes to show a box. */
export function useReveal(): (box: Box, options?: RevealOptions) => void {
  const { getViewport, setViewport } = useReactFlow();
  const { optionsStore } = useReactFlowStoreApi();
  return useCallback(
    (box, { readable, around = box } = {}) => {
      const pane = optionsStore.getState().domNode;
      if (!pane?.clientWidth) return;
      const before = getViewport();
      const { duration } = FIT;
      if (readable && before.zoom < READABLE_ZOOM) {
        // React Flow's own measure of the pane is still that from before the inspector opened.
        const middle = minus({ x: pane.clientWidth / 2, y: pane.clientHeight / 2 }, centreOf({ ...box, ...STEP_SIZE }));
        return void setViewport({ ...middle, zoom: 1 }, { duration });
      }
      const fitting = around === box ? before.zoom : (pane.clientWidth - 2 * MARGIN) / (around.width + STUB);
      const zoom = Math.min(before.zoom, Math.max(fitting, NEIGHBOURS_ZOOM));
      // Zooming leaves the box's middle where it was.
      let x = before.x + (box.x + box.width / 2) * (before.zoom - zoom);
      let y = before.y + (box.y + box.height / 2) * (before.zoom - zoom);
      for (const shown of [around, box]) {
        x += shiftInto(shown.x * zoom + x, (shown.width + STUB) * zoom, pane.clientWidth);
        y += shiftInto(shown.y * zoom + y, shown.height * zoom, pane.clientHeight);
      }
      if (x !== before.x || y !== before.y) void setViewport({ x, y, zoom }, { duration, interpolate: "linear" });
    },
    [getViewport, setViewport, optionsStore],
  );
}
