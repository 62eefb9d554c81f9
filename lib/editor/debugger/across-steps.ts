// Which step comes next when a move leads out of a script.
import { bodyOf, edgesBy, findStep, OUT_PORT, portOf, runOrder } from "@/lib/flow/graph";
import type { Flow, Step } from "@/lib/flow/schema";

export type Direction = "forwards" | "backwards";

/** The run that is walked through. */
export interface Course {
  ran(step: Step): boolean;
  passCount(loop: Step): number;
  passOf(loop: Step): number;
  /** After this, the others answer for that pass. */
  showPass(loop: Step, index: number): Promise<void>;
}

/** The step that ran after or before this one, through each pass of each loop. A loop comes ahead of its passes. */
export async function stepBeside(flow: Flow, key: string, direction: Direction, course: Course) {
  const way = direction === "forwards" ? 1 : -1;

  async function enter(loop: Step, index: number): Promise<Step | undefined> {
    const body = bodyOf(loop);
    if (!body?.steps.length || !course.ran(loop) || index < 0 || index >= course.passCount(loop)) return undefined;
    await course.showPass(loop, index);
    return arriveAt(runOrder(body).at(way > 0 ? 0 : -1));
  }

  async function arriveAt(step: Step | undefined): Promise<Step | undefined> {
    return (step && way < 0 && (await enter(step, course.passCount(step) - 1))) || step;
  }

  async function leave(step: Step): Promise<Step | undefined> {
    const { graph = flow, loops = [] } = findStep(flow, step.key) ?? {};
    const [order, loop] = [runOrder(graph), loops.at(-1)];
    const sibling = order[order.indexOf(step) + way];
    if (sibling || !loop) return arriveAt(sibling);
    return (await enter(loop, course.passOf(loop) + way)) ?? (way > 0 ? leave(loop) : loop);
  }

  let step = findStep(flow, key)?.step;
  do step = step && ((way > 0 && (await enter(step, 0))) || (await leave(step)));
  while (step && !course.ran(step));
  return step;
}

/** Without a stored run, a step runs if one that is known to have run leaves towards it. Each loop makes one pass. */
export const previewCourse = (flow: Flow, ports: ReadonlyMap<string, string[] | undefined>): Course => ({
  ran({ key }) {
    const { graph = flow, loops = [] } = findStep(flow, key) ?? {};
    const edges = edgesBy(graph, "to").get(key) ?? [];
    const startsPass = edges.length === 0 && loops.length > 0;
    return ports.has(key) || startsPass || edges.some((edge) => ports.get(edge.from)?.includes(portOf(edge)));
  },
  passCount: () => 1,
  passOf: () => 0,
  showPass: async () => {},
});

/** The port that each loop around a step is taken to leave by. */
export const loopPorts = (flow: Flow, key: string): [string, string[]][] =>
  findStep(flow, key)?.loops.map((loop) => [loop.key, [OUT_PORT]]) ?? [];
