import { bodyOf, findStep, withBody, type Placed } from "@/lib/flow/graph";
import type { Flow, Graph, Step } from "@/lib/flow/schema";

/** The key of the loop whose body is meant, or `null` for the flow's own graph. */
export type Container = string | null;

export const containerOf = ({ loops }: Placed): Container => loops.at(-1)?.key ?? null;

export function requireStep(flow: Flow, key: string): Placed {
  const placed = findStep(flow, key);
  if (!placed) throw new Error(`The flow has no step "${key}".`);
  return placed;
}

/** Like `map`, but gives back the same array when no item changed. */
export function mapSame<Item, List extends readonly Item[]>(
  items: List & readonly Item[],
  change: (item: Item) => Item,
): List | Item[] {
  const changed = items.map(change);
  return changed.every((item, at) => item === items[at]) ? items : changed;
}

/** Changes every graph, inner ones first. Whatever `change` leaves alone stays the same object. */
export function mapGraphs<Root extends Graph>(
  root: Root,
  change: (graph: Graph, container: Container) => Graph,
  container: Container = null,
): Root {
  const steps = mapSame(root.steps, (step) => {
    const body = bodyOf(step);
    const changed = body && mapGraphs(body, change, step.key);
    return changed && changed !== body ? withBody(step, changed) : step;
  });
  const changed = change(steps === root.steps ? root : { ...root, steps }, container);
  const same = changed.steps === root.steps && changed.edges === root.edges;
  return same ? root : { ...root, steps: changed.steps, edges: changed.edges };
}

export const mapSteps = <Root extends Graph>(root: Root, change: (step: Step) => Step): Root =>
  mapGraphs(root, (graph) => ({ ...graph, steps: mapSame(graph.steps, change) }));

export const updateGraph = (flow: Flow, container: Container, change: (graph: Graph) => Graph): Flow =>
  mapGraphs(flow, (graph, at) => (at === container ? change(graph) : graph));
