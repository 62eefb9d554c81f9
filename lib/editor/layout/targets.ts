import { bodyOf, isTrigger, portOf, type Placed } from "@/lib/flow/graph";
import type { Edge, Position, Step } from "@/lib/flow/schema";
import { containerOf, type Container } from "../graphs";
import type { EditorState } from "../state";
import { directionOf, type Direction } from "./direction";
import { canvasBox, centreOf, contains, overlaps, plus, STEP_SIZE, type Box } from "./geometry";
import { inletOf, outletOf } from "./ports";

type Steps = EditorState["placed"];

const WIRE_REACH = 16;

/** The first step is never inside a loop, so its graph is the whole flow. */
export function directionAmong(steps: Steps): Direction {
  const [first] = steps.values();
  return first ? directionOf(first.graph) : "right";
}

const innermost = (found: Placed[]) => found.toSorted((a, b) => a.loops.length - b.loops.length).at(-1);

/**
 * The loop that a box on the canvas belongs in. It enters a frame once its centre is inside, and leaves the frames
 * that it `wasIn` only once it is wholly outside, so that a frame can be stretched by dragging its steps.
 */
export function containerAt(steps: Steps, box: Box, moving?: ReadonlySet<string>, wasIn: Step[] = []): Container {
  const frames = [...steps.values()].filter((placed) => {
    if (!bodyOf(placed.step) || [...placed.loops, placed.step].some(({ key }) => moving?.has(key))) return false;
    const frame = canvasBox(placed);
    return wasIn.includes(placed.step) ? overlaps(frame, box) : contains(frame, centreOf(box));
  });
  return innermost(frames)?.step.key ?? null;
}

/** The edge of that graph whose middle the box covers. */
export function edgeAt(steps: Steps, container: Container, box: Box): Edge | undefined {
  const graph = [...steps.values()].find((placed) => containerOf(placed) === container)?.graph;
  const direction = directionAmong(steps);
  return graph?.edges.find((edge) => {
    const [from, to] = [steps.get(edge.from), steps.get(edge.to)];
    if (!from || !to) return false;
    const start = plus(canvasBox(from), outletOf(from.step, portOf(edge), direction));
    const ends = plus(start, plus(canvasBox(to), inletOf(canvasBox(to), direction)));
    return contains(box, { x: ends.x / 2, y: ends.y / 2 });
  });
}

/** Only a step that nothing is connected to can be dropped into an edge. */
export const canSplitEdge = ({ step, graph }: Placed): boolean =>
  !isTrigger(step) && !graph.edges.some(({ from, to }) => from === step.key || to === step.key);

/** The step that a wire drawn from `source` would join. The inside of the wire's own frames is empty canvas. */
export function stepAt(steps: Steps, point: Position, source: Placed): Placed | undefined {
  const reach = { x: point.x - WIRE_REACH, y: point.y - WIRE_REACH, width: 2 * WIRE_REACH, height: 2 * WIRE_REACH };
  return innermost(
    [...steps.values()].filter((placed) => {
      const box = canvasBox(placed);
      return overlaps(source.loops.includes(placed.step) ? { ...box, height: STEP_SIZE.height } : box, reach);
    }),
  );
}
