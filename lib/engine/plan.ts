import { edgesBy, runOrder } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Graph } from "@/lib/flow/schema";

/** What running a graph needs to know of it, worked out once however many runs and passes use it. */
export const planOf = cached((graph: Graph) => {
  const order = runOrder(graph);
  const incoming = edgesBy(graph, "to");
  return {
    order,
    incoming,
    outgoing: edgesBy(graph, "from"),
    placeInFile: new Map(graph.steps.map(({ key }, place) => [key, place])),
    /** The keys of the steps that any of these comes after. */
    ancestorsOf(keys: string[]): Set<string> {
      const parents = (key: string) => incoming.get(key)?.map(({ from }) => from) ?? [];
      const found = new Set(keys.flatMap(parents));
      for (const key of found) for (const parent of parents(key)) found.add(parent);
      return found;
    },
  };
});
