import { useCallback } from "react";
import { useReactFlow, useReactFlowStoreApi } from "reactflow";
import type { Box } from "@/lib/editor/layout/geometry";
import { FIT } from "./surface";

const MARGIN = 32;
/** Room for the + that follows a step. */
const STUB = 48;
const READABLE_ZOOM = 0.45;

/** The least shift that brings a span into view. Of one too long to fit, it shows the start. */
const shiftInto = (start: number, length: number, room: number) =>
  Math.max(MARGIN - start, Math.min(0, room - MARGIN - start - length));

/** Pans no further than it takes to show a box, and zooms in on it if it would be too small to read. */
export function useReveal(): (box: Box, readable?: boolean) => void {
  const { getViewport, setViewport, setCenter } = useReactFlow();
  const { optionsStore } = useReactFlowStoreApi();
  return useCallback(
    (box, readable) => {
      const pane = optionsStore.getState().domNode;
      if (!pane?.clientWidth) return;
      const { x, y, zoom } = getViewport();
      const { duration } = FIT;
      if (readable && zoom < READABLE_ZOOM)
        return void setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom: 1, duration });
      const dx = shiftInto(box.x * zoom + x, (box.width + STUB) * zoom, pane.clientWidth);
      const dy = shiftInto(box.y * zoom + y, box.height * zoom, pane.clientHeight);
      if (dx || dy) void setViewport({ x: x + dx, y: y + dy, zoom }, { duration, interpolate: "linear" });
    },
    [getViewport, setViewport, setCenter, optionsStore],
  );
}
