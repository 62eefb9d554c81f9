import { ERROR_PORT } from "@/lib/flow/graph";
import type { Position, Step } from "@/lib/flow/schema";
import { outPortsOf } from "@/lib/steps";
import type { Direction } from "./direction";
import { branchesOf, BRANCH_HEIGHT, FRAME, sizeOf, snap, STEP_SIZE, type Size } from "./geometry";

const ERROR_PORT_INSET = 32;
/** More names than this do not fit side by side along a card's foot, and are written upright. */
export const MOST_LEVEL_NAMES = 4;

/** The card as it is drawn. Downwards, a few branches share one line, and their edges fan out in the room that saves. */
export function cardSize(step: Step, direction: Direction): Size {
  const count = branchesOf(step).length;
  const isOneLine = direction === "down" && count > 0 && count <= MOST_LEVEL_NAMES;
  return isOneLine ? { ...STEP_SIZE, height: STEP_SIZE.height + BRANCH_HEIGHT } : sizeOf(step);
}

/** Where edges arrive at something of this size, from its corner. Downwards, a frame's is over the middle of its body. */
export function inletOf({ width }: Size, direction: Direction): Position {
  if (direction === "right") return { x: 0, y: STEP_SIZE.height / 2 };
  return snap({ x: (width > STEP_SIZE.width ? width + FRAME.left - FRAME.right : width) / 2, y: 0 });
}

/** Where a port's edges leave, from the step's corner: opposite the inlet, and errors from the side. */
export function outletOf(step: Step, port: string, direction: Direction): Position {
  const size = cardSize(step, direction);
  const { width, height } = size;
  const level = { x: width, y: STEP_SIZE.height / 2 };
  if (port === ERROR_PORT) return direction === "right" ? { x: width - ERROR_PORT_INSET, y: height } : level;
  const count = branchesOf(step).length;
  if (count === 0) return direction === "right" ? level : { x: inletOf(size, direction).x, y: height };
  const middle = Math.max(0, outPortsOf(step).indexOf(port)) + 0.5;
  return direction === "right"
    ? { x: width, y: STEP_SIZE.height + middle * BRANCH_HEIGHT }
    : { x: (middle * width) / count, y: height };
}
