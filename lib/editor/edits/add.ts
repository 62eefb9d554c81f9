import { allSteps, bodyOf, ERROR_PORT, isTrigger, triggerOf } from "@/lib/flow/graph";
import {
  stepKeySchema,
  TEMPLATE_ROOTS,
  type Edge,
  type Flow,
  type Graph,
  type Position,
  type Step,
} from "@/lib/flow/schema";
import { definitionOf, outPortsOf } from "@/lib/steps";
import { edgeId, freeName } from "../ids";
import { AXES, directionOf, type Direction } from "../layout/direction";
import { inletOf } from "../layout/ports";
import { boundsOf, boxOf, firstFree, FRAME, minus, originOf, plus, sizeOf, snap } from "../layout/geometry";
import { growFrames, makeRoom } from "../layout/spacing";
import { connect, edgeOf } from "./edges";
import { containerOf, requireStep, updateGraph, type Container } from "../graphs";

/** Where a new step goes. Positions are on the canvas. Without one, a free place is found. */
export type Placement =
  | { inside: Container; position?: Position }
  | { after: string; port?: string; position?: Position }
  | { before: string; position?: Position }
  | { on: Edge };

export const takenKeys = (flow: Flow): Set<string> =>
  new Set([...TEMPLATE_ROOTS, ...allSteps(flow).map(({ step }) => step.key)]);

export function newStep(flow: Flow, kind: string, config: Step["config"] = {}): Step {
  const wanted = kind === "trigger" ? "start" : kind.replaceAll("-", "_");
  return {
    key: freeName(wanted, takenKeys(flow)),
    kind,
    config: { ...definitionOf({ kind }).initial?.(flow), ...config },
  };
}

export function graphIn(flow: Flow, container: Container): { graph: Graph; origin: Position } {
  if (container === null) return { graph: flow, origin: originOf([]) };
  const { step, loops } = requireStep(flow, container);
  return { graph: bodyOf(step) as Graph, origin: originOf([...loops, step]) };
}

function neighbourOf(placement: Placement): string | undefined {
  if ("on" in placement) return placement.on.from;
  if ("after" in placement) return placement.after;
  return "before" in placement ? placement.before : undefined;
}

function findPlace(flow: Flow, step: Step, placement: Placement, container: Container): Position {
  const { graph, origin } = graphIn(flow, container);
  const corner = { x: FRAME.left, y: FRAME.top };
  if (container !== null && graph.steps.length === 0) return corner;
  const direction = directionOf(flow);
  const { point, box, gap } = AXES[direction];
  const boxes = graph.steps.map((other) => box(boxOf(other)));
  const own = box(boxOf(step));
  const free = ({ x, y }: Position) => point(firstFree({ ...own, x, y }, boxes));
  if ("position" in placement && placement.position) return free(point(minus(placement.position, origin)));
  const neighbour = neighbourOf(placement);
  if (neighbour === undefined) return free(boundsOf(boxes));
  /** Across the flow: where the step's inlet is in line with another's. */
  function inLineWith(key: string): number {
    const other = boxOf(requireStep(flow, key).step);
    return point(minus(plus(other, inletOf(other, direction)), inletOf(sizeOf(step), direction))).y;
  }
  const { x, y, width, height } = box(boxOf(requireStep(flow, neighbour).step));
  if ("before" in placement) return free({ x: x - gap.x - own.width, y: inLineWith(neighbour) });
  if ("on" in placement) return point({ x: x + width + gap.x, y: inLineWith(placement.on.to) });
  const isErrorPath = "after" in placement && placement.port === ERROR_PORT;
  return free({ x: x + width + gap.x, y: isErrorPath ? y + height + gap.y : inLineWith(neighbour) });
}

/** Puts a step that has no edges in the middle of an edge of its graph. */
export function splitEdge(graph: Graph, edge: Edge, step: Step, direction: Direction): Graph {
  const halves = [edgeOf(edge.from, step.key, edge.port), edgeOf(step.key, edge.to, outPortsOf(step)[0])];
  const edges = graph.edges.flatMap((other) => (edgeId(other) === edgeId(edge) ? halves : other));
  return makeRoom({ ...graph, edges }, step.key, direction);
}

export function addStep(flow: Flow, step: Step, placement: Placement = { inside: null }): Flow {
  const neighbour = neighbourOf(placement);
  const container = "inside" in placement ? placement.inside : containerOf(requireStep(flow, neighbour as string));
  if (isTrigger(step)) {
    if (triggerOf(flow)) throw new Error("A flow has one trigger. Open it to change how the flow starts.");
    if (container !== null) throw new Error("A trigger cannot go inside a loop.");
    if ("on" in placement || "after" in placement) throw new Error("Nothing can lead into the trigger.");
  }
  const placed = { ...step, position: snap(findPlace(flow, step, placement, container)) };
  let next = updateGraph(flow, container, (graph) => {
    const added = { ...graph, steps: [...graph.steps, placed] };
    return "on" in placement ? splitEdge(added, placement.on, placed, directionOf(flow)) : added;
  });
  if ("before" in placement) next = connect(next, step.key, placement.before, outPortsOf(step)[0]);
  if ("after" in placement) {
    const port = placement.port ?? outPortsOf(requireStep(flow, placement.after).step)[0];
    next = connect(next, placement.after, step.key, port);
  }
  return growFrames(next, step.key);
}

/** Why another step cannot take this key, if it cannot. */
export function keyRefusal(flow: Flow, key: string): string | undefined {
  const { error } = stepKeySchema.safeParse(key);
  if (error) return `${error.issues[0]?.message}.`;
  return takenKeys(flow).has(key) ? "Another step has this key." : undefined;
}
