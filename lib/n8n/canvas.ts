// Where the nodes and the notes go on the canvas.
import { snap } from "@/lib/editor/layout/geometry";
import type { Note, Position } from "@/lib/flow/schema";
import type { Converted } from "./convert-node";
import { PITCH } from "./steps";
import type { Node } from "./workflow";

/** A card is twice as wide as a node, and nodes stand about their own width apart. */
const WIDER = 1.35;

export const isNote = ({ type }: Node): boolean => type === "n8n-nodes-base.stickyNote";

/** Moves a point of n8n's canvas. All that is right of a node which became several steps makes room for them. */
export function stretch(converted: Map<Node, Converted>): (point: [number, number]) => Position {
  const extras = new Map<number, number>();
  for (const [{ position }, { parts, forEach, afterLoop }] of converted) {
    const extra = (parts.length + (afterLoop ? 1 : -1)) * PITCH + (forEach ? 112 : 0);
    if (extra > (extras.get(position[0]) ?? 0)) extras.set(position[0], extra);
  }
  return ([x, y]) => {
    const room = [...extras].reduce((sum, [column, extra]) => (column + 50 < x ? sum + extra : sum), 0);
    return snap({ x: x * WIDER + room, y });
  };
}

export function noteOf({ parameters, position: [x, y] }: Node, place: ReturnType<typeof stretch>): Note {
  const [width, height] = [Number(parameters.width) || 240, Number(parameters.height) || 160];
  const position = place([x, y]);
  const size = { width: Math.max(80, place([x + width, y]).x - position.x + 48), height };
  return { text: typeof parameters.content === "string" ? parameters.content : "", position, size };
}
