import { bodyOf, OUT_PORT, type Placed } from "@/lib/flow/graph";
import type { Graph, Note, Position, Step } from "@/lib/flow/schema";
import { outPortsOf } from "@/lib/steps";

export interface Size {
  width: number;
  height: number;
}
export type Box = Position & Size;

export const GRID = 8;
export const STEP_SIZE: Size = { width: 208, height: 72 };
const NOTE_SIZE: Size = { width: 240, height: 128 };
/** A card has a line for each branch's name, so that no edge runs through one. */
export const BRANCH_HEIGHT = 24;
/** The room left under something that was in the way. */
export const CLEARANCE = 48;
/** The room between a loop's frame and its body. A body step's position counts from the frame's corner. */
export const FRAME = { left: 32, top: 96, right: 80, bottom: 40 };
const EMPTY_FRAME_SIZE: Size = {
  width: FRAME.left + STEP_SIZE.width + FRAME.right,
  height: FRAME.top + STEP_SIZE.height + FRAME.bottom,
};
export const ORIGIN: Position = { x: 0, y: 0 };

export const plus = (a: Position, b: Position): Position => ({ x: a.x + b.x, y: a.y + b.y });
export const minus = (a: Position, b: Position): Position => ({ x: a.x - b.x, y: a.y - b.y });
export const snap = ({ x, y }: Position): Position => ({
  // Adding zero turns -0 into 0.
  x: Math.round(x / GRID) * GRID + 0,
  y: Math.round(y / GRID) * GRID + 0,
});

export function boundsOf(boxes: Box[]): Box {
  if (boxes.length === 0) return { ...ORIGIN, width: 0, height: 0 };
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  };
}

/** The ports that a card names. A step with just the usual way on has none. */
export function branchesOf(step: Step): string[] {
  const ports = outPortsOf(step);
  return ports.length === 1 && ports[0] === OUT_PORT ? [] : ports;
}

const frameSizes = new WeakMap<Graph, Size>();

/** A loop's frame is as large as its body needs. */
export function sizeOf(step: Step): Size {
  const body = bodyOf(step);
  if (!body) return { ...STEP_SIZE, height: STEP_SIZE.height + branchesOf(step).length * BRANCH_HEIGHT };
  if (body.steps.length === 0) return EMPTY_FRAME_SIZE;
  let size = frameSizes.get(body);
  if (!size) {
    const { x, y, width, height } = boundsOf(body.steps.map(boxOf));
    frameSizes.set(body, (size = { width: x + width + FRAME.right, height: y + height + FRAME.bottom }));
  }
  return size;
}

export const positionOf = (item: Step | Note): Position => item.position ?? ORIGIN;

/** Within the step's own graph. */
export const boxOf = (step: Step): Box => ({ ...positionOf(step), ...sizeOf(step) });
export const noteBox = (note: Note): Box => ({ ...positionOf(note), ...(note.size ?? NOTE_SIZE) });

/** Where on the canvas the positions inside these nested loops count from. */
export const originOf = (loops: Step[]): Position => loops.map(positionOf).reduce(plus, ORIGIN);
export const canvasBox = ({ step, loops }: Placed): Box => ({ ...originOf([...loops, step]), ...sizeOf(step) });

export const overlaps = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const centreOf = ({ x, y, width, height }: Box): Position => ({ x: x + width / 2, y: y + height / 2 });
export const contains = (box: Box, point: Position): boolean => overlaps(box, { ...point, width: 0, height: 0 });

/** The box, moved down until it is clear of all the others. */
export function firstFree(box: Box, others: Box[]): Position {
  let { y } = box;
  for (const other of others.toSorted((a, b) => a.y - b.y)) {
    if (overlaps({ ...box, y }, other)) y = other.y + other.height + CLEARANCE;
  }
  return { x: box.x, y };
}

export function moved<Item extends Step | Note>(item: Item, position: Position): Item {
  return item.position?.x === position.x && item.position.y === position.y ? item : { ...item, position };
}

/** The box of a step whose centre is at this point. */
export const boxAround = ({ x, y }: Position): Box => ({
  x: x - STEP_SIZE.width / 2,
  y: y - STEP_SIZE.height / 2,
  ...STEP_SIZE,
});
