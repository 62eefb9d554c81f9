import { allSteps, edgesBy, ERROR_PORT, portOf, runOrder, type Placed } from "@/lib/flow/graph";
import type { Edge, Flow, Graph, Step } from "@/lib/flow/schema";
import { definitionOf, outPortsOf } from "@/lib/steps";
import { outermost } from "../edits/move";

/** Steps that one call can stand for: the run comes in by one way, and goes on by one. */
export interface Block extends Pick<Placed, "graph" | "loops"> {
  /** In the order of the file. */
  steps: Step[];
  keys: ReadonlySet<string>;
  /** They all have the same edges in. */
  entries: [Step, ...Step[]];
  incoming: readonly Edge[];
  /** The step whose output is the block's, unless it ends its graph in several branches. */
  exit?: Step;
}

export function refuse(reason: string): never {
  throw new Error(reason);
}

const sourcesOf = (edges: readonly Edge[]) =>
  edges
    .map((edge) => `${edge.from}:${portOf(edge)}`)
    .sort()
    .join();

/** Whether two of these steps' paths can run side by side. */
function forks(graph: Graph, steps: Step[]): boolean {
  const ports = steps.flatMap(({ key }) => edgesBy(graph, "from").get(key) ?? []).map((edge) => sourcesOf([edge]));
  const roots = steps.filter(({ key }) => !edgesBy(graph, "to").get(key)?.length);
  return new Set(ports).size < ports.length || roots.length > 1;
}

function findExit({ graph, steps, keys }: Omit<Block, "exit">): Step | undefined {
  const edgesFrom = ({ key }: Step) => edgesBy(graph, "from").get(key) ?? [];
  const isOpenAt = (step: Step) => (port: string) =>
    !edgesFrom(step).some((edge) => portOf(edge) === port && keys.has(edge.to));
  const ends = steps.filter((step) => outPortsOf(step).some(isOpenAt(step)));
  const leaving = steps.flatMap(edgesFrom).filter(({ to }) => !keys.has(to));
  const failing = leaving.find(({ port }) => port === ERROR_PORT);
  if (failing) refuse(`The error path of ${failing.from} leads out of the selection. Select ${failing.to} too.`);
  const [end] = ends;
  const isOnlyEnd = end && ends.length === 1 && !edgesFrom(end).some(({ to }) => keys.has(to));
  if (leaving.length === 0 && isOnlyEnd) return end;
  if (leaving.length === 0) {
    const others = graph.steps.filter(({ key }) => !keys.has(key));
    if (forks(graph, others))
      refuse("The selection ends in several branches while others run beside it, so the flow's output would change.");
    return undefined;
  }
  const stray = leaving.find(({ from }) => from !== end?.key);
  if (!isOnlyEnd || stray || outPortsOf(end).length > 1) {
    const names = [...new Set([...ends.map(({ key }) => key), ...leaving.map(({ from }) => from)])].join(" and ");
    refuse(
      `A sub-flow has one way on, and the selection has several, at ${names}. Select up to where its branches meet, or leave the branching out.`,
    );
  }
  return end;
}

/** Throws if the selection is no block, and says why. */
export function blockOf(flow: Flow, ids: ReadonlySet<string>): Block {
  const chosen = outermost(flow, ids);
  const { graph, loops } = chosen[0] ?? refuse("Select the steps to move.");
  if (chosen.some((placed) => placed.graph !== graph))
    refuse("Some of the steps are inside a loop and some outside it. Select the whole loop.");
  if (runOrder(graph).length < graph.steps.length) refuse("The flow has a cycle. Mend that first.");
  const steps = chosen.map(({ step }) => step);
  for (const { step } of allSteps({ steps, edges: [] })) {
    const { tiedToFlow } = definitionOf(step);
    if (tiedToFlow) refuse(`${step.key} ${tiedToFlow}, so it has to stay in this flow.`);
    if (step.pinned) refuse(`${step.key} is pinned, and in a sub-flow it would really run. Unpin it first.`);
  }
  const keys = new Set(steps.map(({ key }) => key));
  const edgesTo = ({ key }: Step) => edgesBy(graph, "to").get(key) ?? [];
  const entries = steps.filter(
    (step) => edgesTo(step).length === 0 || edgesTo(step).some(({ from }) => !keys.has(from)),
  ) as Block["entries"];
  const incoming = edgesTo(entries[0]);
  const odd = entries.find((step) => sourcesOf(edgesTo(step)) !== sourcesOf(incoming));
  if (odd)
    refuse(
      `A sub-flow has one way in, and the selection is entered at ${entries[0].key} and at ${odd.key}. Select the steps between them too.`,
    );
  if (incoming.length === 0 && loops.length === 0) refuse(`Nothing leads to ${entries[0].key}. Connect it first.`);
  const block = { graph, loops, steps, keys, entries, incoming };
  return { ...block, exit: findExit(block) };
}
