import { allSteps, bodyOf, isTrigger, type Placed } from "@/lib/flow/graph";
import type { Flow, Position } from "@/lib/flow/schema";
import { noteId } from "../ids";
import {
  canvasBox,
  centreOf,
  contains,
  FRAME,
  minus,
  moved,
  originOf,
  overlaps,
  boundsOf,
  boxOf,
  plus,
  positionOf,
  type Box,
} from "../layout/geometry";
import { growFrames } from "../layout/spacing";
import { graphIn } from "./add";
import { updateFlow } from "./fields";
import { containerOf, mapSame, mapSteps, updateGraph, type Container } from "./graphs";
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

/**
 * The loop that a box on the canvas belongs in. It enters a frame once its centre is inside, and leaves the frames
 * that it `wasIn` only once it is wholly outside, so that a frame can be stretched by dragging its steps.
 */
export function containerAt(
  steps: Iterable<Placed>,
  box: Box,
  moving?: ReadonlySet<string>,
  wasIn: string[] = [],
): Container {
  const frames = [...steps].filter((placed) => {
    if (!bodyOf(placed.step) || [...placed.loops, placed.step].some(({ key }) => moving?.has(key))) return false;
    const frame = canvasBox(placed);
    return wasIn.includes(placed.step.key) ? overlaps(frame, box) : contains(frame, centreOf(box));
  });
  return frames.toSorted((a, b) => a.loops.length - b.loops.length).at(-1)?.step.key ?? null;
}

/** Moves steps into a loop or out of one, where they stand. Edges among them go along, and the gap they leave is joined. */
export function moveInto(flow: Flow, ids: ReadonlySet<string>, container: Container): Flow {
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
