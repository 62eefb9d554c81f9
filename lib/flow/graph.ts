import { cached } from "./lazy";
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

const placesOf = cached((graph: Graph) => new Map(allSteps(graph).map((placed) => [placed.step.key, placed])));

export const findStep = (graph: Graph, key: string): Placed | undefined => placesOf(graph).get(key);

const groupEdges = (end: "from" | "to") =>
  cached((graph: Graph): ReadonlyMap<string, readonly Edge[]> => {
    const found = new Map<string, Edge[]>(graph.steps.map(({ key }) => [key, []]));
    for (const edge of graph.edges) found.get(edge[end])?.push(edge);
    return found;
  });
const GROUPED_EDGES = { from: groupEdges("from"), to: groupEdges("to") };

/** The edges that arrive at (`"to"`) or leave (`"from"`) each step. */
export const edgesBy = (graph: Graph, end: "from" | "to") => GROUPED_EDGES[end](graph);

function reach(graph: Graph, keys: string[], along: "from" | "to"): Set<string> {
  const edges = edgesBy(graph, along === "from" ? "to" : "from");
  const found = new Set<string>();
  const follow = (key: string) => edges.get(key)?.forEach((edge) => found.add(edge[along]));
  keys.forEach(follow);
  found.forEach(follow);
  return found;
}

/** Of any of these steps, within one graph. */
export const ancestorKeys = (graph: Graph, ...keys: string[]): Set<string> => reach(graph, keys, "from");
export const descendantKeys = (graph: Graph, ...keys: string[]): Set<string> => reach(graph, keys, "to");

export const wouldMakeCycle = (graph: Graph, from: string, to: string): boolean =>
  from === to || ancestorKeys(graph, from).has(to);

export const placesInFile = cached((graph: Graph) => new Map(graph.steps.map(({ key }, place) => [key, place])));

/** Each step after its ancestors, and otherwise as in the file. Steps in or after a cycle are left out. */
export const runOrder = cached((graph: Graph): readonly Step[] => {
  const outgoing = edgesBy(graph, "from");
  const waiting = new Map(
    [...edgesBy(graph, "to")].map(([key, edges]) => [key, edges.filter(({ from }) => outgoing.has(from)).length]),
  );
  const places = placesInFile(graph);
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
});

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

/** Changes every step, those inside loops too. */
export const mapSteps = <Whole extends Graph>(graph: Whole, change: (step: Step) => Step): Whole => ({
  ...graph,
  steps: graph.steps.map((step) => {
    const body = step.config.body !== undefined && bodyOf(step);
    return change(body ? withBody(step, mapSteps(body, change)) : step);
  }),
});

export const withoutPins = <Whole extends Graph>(graph: Whole): Whole => mapSteps(graph, ({ pinned, ...step }) => step);

export const pinsOf = (graph: Graph) => allSteps(graph).flatMap(({ step }) => step.pinned ?? []);
