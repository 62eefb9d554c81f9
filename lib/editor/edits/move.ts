import { allSteps, isTrigger, type Placed } from "@/lib/flow/graph";
import type { Edge, Flow, Position } from "@/lib/flow/schema";
import { noteId } from "../ids";
import { directionOf } from "../layout/direction";
import { boundsOf, boxOf, canvasBox, FRAME, minus, moved, originOf, plus, positionOf } from "../layout/geometry";
import { growFrames } from "../layout/spacing";
import { canSplitEdge, containerAt, edgeAt } from "../layout/targets";
import type { EditorState } from "../state";
import { graphIn, splitEdge } from "./add";
import { updateFlow } from "./fields";
import { containerOf, mapSame, mapSteps, requireStep, updateGraph, type Container } from "../graphs";
import { withoutSteps } from "./remove";

/** The chosen steps, without those that a chosen loop already carries. */
export const outermost = (flow: Flow, ids: ReadonlySet<string>): Placed[] =>
  allSteps(flow).filter(({ step, loops }) => ids.has(step.key) && !loops.some(({ key }) => ids.has(key)));

/** Moves steps and notes, each within its own graph. */
export function moveBy(flow: Flow, ids: ReadonlySet<string>, by: Position): Flow {
  const keys = new Set(outermost(flow, ids).map(({ step }) => step.key));
  const next = mapSteps(flow, (step) => (keys.has(step.key) ? moved(step, plus(positionOf(step), by)) : step));
  const notes =
    flow.notes &&
    mapSame(flow.notes, (note) => (ids.has(noteId(note)) ? moved(note, plus(positionOf(note), by)) : note));
  return updateFlow(next, { notes });
}

/** Moves steps into a loop or out of one, where they stand. Edges among them go along, and the gap they leave is joined. */
function moveInto(flow: Flow, ids: ReadonlySet<string>, container: Container): Flow {
  const movers = outermost(flow, ids).filter((placed) => containerOf(placed) !== container);
  if (!movers[0]) return flow;
  if (movers.some(({ step }) => isTrigger(step))) throw new Error("A trigger cannot go inside a loop.");
  const keys = new Set(movers.map(({ step }) => step.key));
  const edges = [...new Set(movers.map(({ graph }) => graph))]
    .flatMap((graph) => graph.edges)
    .filter(({ from, to }) => keys.has(from) && keys.has(to));
  const { graph: target, origin } = graphIn(flow, container);
  let steps = movers.map(({ step, loops }) => moved(step, minus(originOf([...loops, step]), origin)));
  if (container !== null && target.steps.length === 0) {
    const by = minus({ x: FRAME.left, y: FRAME.top }, boundsOf(steps.map(boxOf)));
    steps = steps.map((step) => moved(step, plus(positionOf(step), by)));
  }
  const without = [...new Set(movers.map(containerOf))].reduce(
    (rest, from) => updateGraph(rest, from, (graph) => withoutSteps(graph, keys)),
    flow,
  );
  const next = updateGraph(without, container, (graph) => ({
    steps: [...graph.steps, ...steps],
    edges: [...graph.edges, ...edges],
  }));
  return growFrames(next, movers[0].step.key);
}

/** Steps and notes held by the pointer. */
export interface Drag {
  ids: ReadonlySet<string>;
  /** The one under the pointer. */
  grabbed: string;
  by: Position;
}

export interface Landing {
  /** Set when the dragged steps would change graph. */
  into?: Container;
  edge?: Edge;
}

export function landingOf(steps: EditorState["placed"], { ids, grabbed, by }: Drag): Landing {
  const placed = steps.get(grabbed);
  if (!placed || placed.loops.some(({ key }) => ids.has(key)) || isTrigger(placed.step)) return {};
  const box = { ...canvasBox(placed), ...plus(canvasBox(placed), by) };
  const container = containerAt(steps, box, ids, placed.loops);
  const changesGraph = container !== containerOf(placed);
  const isLoose = ids.size === 1 && (changesGraph || canSplitEdge(placed));
  return { into: changesGraph ? container : undefined, edge: isLoose ? edgeAt(steps, container, box) : undefined };
}

export function drop(flow: Flow, { ids, grabbed, by }: Drag, { into, edge }: Landing): Flow {
  let next = moveBy(flow, ids, by);
  if (into !== undefined) next = moveInto(next, ids, into);
  if (edge) {
    const placed = requireStep(next, grabbed);
    next = updateGraph(next, containerOf(placed), (graph) => splitEdge(graph, edge, placed.step, directionOf(flow)));
  }
  return growFrames(next, grabbed);
}
