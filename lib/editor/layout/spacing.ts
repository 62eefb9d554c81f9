import { descendantKeys, edgesBy, findStep } from "@/lib/flow/graph";
import type { Flow, Graph, Position, Step } from "@/lib/flow/schema";
import { mapGraphs, mapSame } from "../graphs";
import { AXES, directionOf, type Direction } from "./direction";
import { boxOf, moved, overlaps, plus, positionOf } from "./geometry";

const shift = (graph: Graph, moves: (step: Step) => boolean, by: Position): Graph => ({
  ...graph,
  steps: mapSame(graph.steps, (step) => (moves(step) ? moved(step, plus(positionOf(step), by)) : step)),
});

/** Clears the space around a step that is new or has grown: what follows it moves on, and the rest aside. */
export function makeRoom(graph: Graph, key: string, direction: Direction): Graph {
  const own = graph.steps.find((step) => step.key === key);
  if (!own) return graph;
  const axes = AXES[direction];
  const boxAlong = (step: Step) => axes.box(boxOf(step));
  const box = boxAlong(own);
  const later = descendantKeys(graph, key);
  const next = new Set(
    edgesBy(graph, "from")
      .get(key)
      ?.map(({ to }) => to),
  );
  const crowding = graph.steps.filter(
    (step) => next.has(step.key) || (later.has(step.key) && overlaps(box, boxAlong(step))),
  );
  const level = crowding.map(boxAlong).filter((other) => other.x + other.width > box.x);
  const x = Math.max(0, ...level.map((other) => box.x + box.width + axes.gap.x - other.x));
  const widened = shift(graph, (step) => later.has(step.key), axes.point({ x, y: 0 }));

  const covered = widened.steps.filter((step) => step !== own && overlaps(box, boxAlong(step))).map(boxAlong);
  if (covered.length === 0) return widened;
  const top = Math.min(...covered.map(({ y }) => y));
  const isBelow = (step: Step) => {
    const other = boxAlong(step);
    return step !== own && other.y >= top && other.x < box.x + box.width && box.x < other.x + other.width;
  };
  return shift(widened, isBelow, axes.point({ x: 0, y: box.y + box.height + axes.gap.y - top }));
}

/** Makes room for each frame around a step that has just gone into them. */
export function growFrames(flow: Flow, key: string): Flow {
  const frames = findStep(flow, key)?.loops ?? [];
  return mapGraphs(flow, (graph) =>
    frames.reduce((roomy, loop) => makeRoom(roomy, loop.key, directionOf(flow)), graph),
  );
}
