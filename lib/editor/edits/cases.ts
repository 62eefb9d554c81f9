import { findStep, portOf } from "@/lib/flow/graph";
import type { Flow, Step } from "@/lib/flow/schema";
import { definitionOf, portsOf } from "@/lib/steps";
import { fieldsOf } from "@/lib/steps/field";
import { containerOf, requireStep, updateGraph } from "../graphs";
import { edgeOf } from "./edges";

const hasCases = (step: Step) => fieldsOf(definitionOf(step).config).some(({ control }) => control === "cases");

/** After a change to a step's cases: a renamed one keeps its edges, and a deleted one takes them along. */
export function withCaseEdges(before: Flow, after: Flow, key: string): Flow {
  const placed = findStep(before, key);
  if (!placed || !hasCases(placed.step)) return after;
  const [was, is] = [portsOf(placed.step), portsOf(requireStep(after, key).step)];
  if (was.every((port) => is.includes(port))) return after;
  // With as many cases as before, each is the one that stood in its place.
  const successorOf = (port: string) =>
    was.length === is.length ? is[was.indexOf(port)] : is.find((one) => one === port);
  return updateGraph(after, containerOf(placed), (graph) => ({
    ...graph,
    edges: graph.edges.flatMap((edge) => {
      if (edge.from !== key || !was.includes(portOf(edge))) return edge;
      const port = successorOf(portOf(edge));
      return port === undefined ? [] : edgeOf(key, edge.to, port);
    }),
  }));
}
