import type { Edge, Graph, Step } from "./schema";

export const OUT_PORT = "out";
export const ERROR_PORT = "error";

export const portOf = (edge: Edge): string => edge.port ?? OUT_PORT;
export const isTrigger = (step: Step): boolean => step.kind === "trigger";
export const triggerOf = (graph: Graph): Step | undefined => graph.steps.find(isTrigger);

const EMPTY_BODY: Graph = { steps: [], edges: [] };

/** The graph inside a loop, or `undefined` for any other step. Loading a flow has checked its shape. */
export const bodyOf = (step: Step): Graph | undefined =>
  step.kind === "loop" ? ((step.config.body as Graph | undefined) ?? EMPTY_BODY) : undefined;

export const withBody = (loop: Step, body: Graph): Step => ({
  ...loop,
  config: { ...loop.config, body: body as Step["config"] },
});

/** A step, the graph that holds it, and the loops around it, outermost first. */
export interface Placed {
  step: Step;
  graph: Graph;
  loops: Step[];
}

/** Every step in file order, those inside loops too. */
export function allSteps(graph: Graph, loops: Step[] = []): Placed[] {
  return graph.steps.flatMap((step) => {
    const body = bodyOf(step);
    return [{ step, graph, loops }, ...(body ? allSteps(body, [...loops, step]) : [])];
  });
}

export const findStep = (graph: Graph, key: string): Placed | undefined =>
  allSteps(graph).find(({ step }) => step.key === key);

/** The edges that arrive at (`"to"`) or leave (`"from"`) each step. */
export function edgesBy(graph: Graph, end: "from" | "to"): Map<string, Edge[]> {
  const found = new Map<string, Edge[]>(graph.steps.map(({ key }) => [key, []]));
  for (const edge of graph.edges) found.get(edge[end])?.push(edge);
  return found;
}

function reach(graph: Graph, key: string, along: "from" | "to"): Set<string> {
  const edges = edgesBy(graph, along === "from" ? "to" : "from");
  const found = new Set(edges.get(key)?.map((edge) => edge[along]));
  for (const one of found) for (const edge of edges.get(one) ?? []) found.add(edge[along]);
  return found;
}

/** Within one graph. */
export const ancestorKeys = (graph: Graph, key: string): Set<string> => reach(graph, key, "from");
export const descendantKeys = (graph: Graph, key: string): Set<string> => reach(graph, key, "to");

export const wouldMakeCycle = (graph: Graph, from: string, to: string): boolean =>
  from === to || ancestorKeys(graph, from).has(to);

/** Each step after its ancestors, and otherwise as in the file. Steps in or after a cycle are left out. */
export function runOrder(graph: Graph): Step[] {
  const outgoing = edgesBy(graph, "from");
  const waiting = new Map(
    [...edgesBy(graph, "to")].map(([key, edges]) => [key, edges.filter(({ from }) => outgoing.has(from)).length]),
  );
  const places = new Map(graph.steps.map(({ key }, place) => [key, place]));
  const ready = graph.steps.flatMap(({ key }, place) => (waiting.get(key) === 0 ? [place] : []));
  const order: Step[] = [];
  while (ready.length > 0) {
    const step = graph.steps[ready.sort((a, b) => b - a).pop() as number] as Step;
    order.push(step);
    for (const { to } of outgoing.get(step.key) ?? []) {
      const left = (waiting.get(to) ?? 0) - 1;
      waiting.set(to, left);
      if (left === 0) ready.push(places.get(to) as number);
    }
  }
  return order;
}

/** The steps whose outputs a step can read, in run order: its ancestors and those of the loops around it. */
export function visibleSteps(root: Graph, key: string): Step[] {
  const placed = findStep(root, key);
  if (!placed) return [];
  let graph = root;
  return [...placed.loops, placed.step].flatMap((step) => {
    const ancestors = ancestorKeys(graph, step.key);
    const visible = runOrder(graph).filter((other) => ancestors.has(other.key));
    graph = bodyOf(step) ?? graph;
    return visible;
  });
}
