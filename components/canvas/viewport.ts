import type { Viewport } from "reactflow";
import { boundsOf, centreOf, type Box, type Size } from "@/lib/editor/layout/geometry";
import type { CanvasNode } from "./elements";

/** Below this a card would be too small to hold a name that can be read. */
export const MIN_ZOOM = 0.25;
/** From here up, cards show their details. */
const DETAILED_ZOOM = 0.7;
const MARGIN = 56;

export const FIT = { maxZoom: 1, padding: `${MARGIN}px`, duration: 150 } as const;

/** How cards are drawn at a zoom. It changes in a few steps, since each change lays out every card again. */
export function lookAt(zoom: number): { distance: "near" | "middle" | "far" | "farthest"; enlarge: number } {
  if (zoom >= DETAILED_ZOOM) return { distance: "near", enlarge: zoom < 0.85 ? 1.15 : 1 };
  const enlarge = Math.ceil((8 * 0.8) / zoom) / 8;
  return { distance: zoom >= 0.55 ? "middle" : zoom >= 0.36 ? "far" : "farthest", enlarge };
}

const boxOf = ({ position, width = 0, height = 0 }: CanvasNode): Box => ({ ...position, width, height });

/** Along one axis: centres what fits, and otherwise centres on `at` as far as that leaves no empty side. */
function offsetFor(start: number, length: number, at: number, room: number): number {
  if (length <= room - 2 * MARGIN) return (room - length) / 2 - start;
  return Math.min(MARGIN - start, Math.max(room - MARGIN - start - length, room / 2 - at));
}

/** The whole flow, or the start of one that is too large. With `opensOn`, that step, at a size that shows its details. */
export function firstView(nodes: CanvasNode[], pane: Size, opensOn?: string | null): Viewport {
  if (nodes.length === 0) return { x: MARGIN, y: pane.height / 3, zoom: 1 };
  const bounds = boundsOf(nodes.map(boxOf));
  const fitting = Math.min(1, (pane.width - 2 * MARGIN) / bounds.width, (pane.height - 2 * MARGIN) / bounds.height);
  const wanted = nodes.find(({ id }) => id === opensOn);
  const first = nodes.find(({ data }) => data.kind === "trigger") ?? (nodes[0] as CanvasNode);
  const zoom = wanted && fitting < 0.75 ? 0.9 : fitting < MIN_ZOOM ? DETAILED_ZOOM : fitting;
  const at = centreOf(boxOf(wanted ?? first));
  // What follows a trigger matters more than the notes before it.
  const ahead = wanted || first.data.direction === "down" ? 0 : pane.width / 4;
  const x = offsetFor(bounds.x * zoom, bounds.width * zoom, at.x * zoom + ahead, pane.width);
  const y = offsetFor(bounds.y * zoom, bounds.height * zoom, at.y * zoom, pane.height);
  // A small flow starts at the side from which it grows.
  return nodes.some(({ data }) => data.direction === "down")
    ? { x: Math.round(x), y: Math.round(Math.min(y, MARGIN - bounds.y * zoom)), zoom }
    : { x: Math.round(Math.min(x, MARGIN - bounds.x * zoom)), y: Math.round(y), zoom };
}
