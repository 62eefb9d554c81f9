import { allSteps, bodyOf, edgesBy, ERROR_PORT, findStep, runOrder } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Graph, Position } from "@/lib/flow/schema";
import { allEdges } from "../ids";
import { minus, STEP_SIZE, type Box } from "./geometry";

/** The way that a flow's edges run. */
export type Direction = "right" | "down";

/** A flow of more steps in a row than this is easier to read downwards. */
const LONGEST_ROW = 6;

function lengthOf(graph: Graph): number {
  const lengths = new Map<string, number>();
  for (const step of runOrder(graph)) {
    const body = bodyOf(step);
    const before = (edgesBy(graph, "to").get(step.key) ?? []).map(({ from }) => lengths.get(from) ?? 0);
    lengths.set(step.key, Math.max(0, ...before) + Math.max(1, body ? lengthOf(body) : 0));
  }
  return Math.max(0, ...lengths.values());
}

/**
 * It is not stored, but read from where the steps are, so that a flow drawn downwards by hand gets straight edges too.
 * Each edge votes for the direction in which it would not have to loop round its cards.
 */
export const directionOf = cached((flow: Graph): Direction => {
  if (!allSteps(flow).some(({ step }) => step.position)) return lengthOf(flow) > LONGEST_ROW ? "down" : "right";
  let downwards = 0;
  for (const { from, to, port } of allEdges(flow)) {
    const [start, end] = [from, to].map((key) => findStep(flow, key)?.step.position);
    if (!start || !end || port === ERROR_PORT) continue;
    const { x, y } = minus(end, start);
    downwards += Number(y >= STEP_SIZE.height) - Number(x >= STEP_SIZE.width);
  }
  return downwards > 0 ? "down" : "right";
});

/** Lets layout be written once, as if from left to right: `x` is along the flow, and `y` across it. */
export interface Axes {
  /** Each of these two is its own inverse. */
  point(point: Position): Position;
  box(box: Box): Box;
  /** The room between neighbouring steps. */
  gap: Position;
}

export const AXES: Record<Direction, Axes> = {
  right: { point: ({ x, y }) => ({ x, y }), box: (box) => box, gap: { x: 80, y: 48 } },
  down: {
    point: ({ x, y }) => ({ x: y, y: x }),
    box: ({ x, y, width, height }) => ({ x: y, y: x, width: height, height: width }),
    gap: { x: 48, y: 48 },
  },
};
