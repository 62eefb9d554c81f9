import { isTrigger, OUT_PORT, wouldMakeCycle, type Placed } from "@/lib/flow/graph";
import type { Edge, Flow } from "@/lib/flow/schema";
import { edgeId } from "../ids";
import { containerOf, requireStep, updateGraph } from "../graphs";

/** An edge as the flow file writes it, with the default port left out. */
export const edgeOf = (from: string, to: string, port: string = OUT_PORT): Edge =>
  port === OUT_PORT ? { from, to } : { from, to, port };

export const uniqueEdges = (edges: Edge[]): Edge[] => [...new Map(edges.map((edge) => [edgeId(edge), edge])).values()];

/** Why these two steps cannot be joined, if they cannot. */
export function connectionRefusal(from: Placed, to: Placed): string | undefined {
  if (isTrigger(to.step)) return "Nothing can lead into the trigger.";
  if (containerOf(from) !== containerOf(to))
    return "A connection cannot cross a loop's frame. Connect the loop itself.";
  if (wouldMakeCycle(from.graph, from.step.key, to.step.key))
    return "That would make a cycle. To repeat steps, use a Loop.";
  return undefined;
}

export function connect(flow: Flow, from: string, to: string, port?: string): Flow {
  const source = requireStep(flow, from);
  const refusal = connectionRefusal(source, requireStep(flow, to));
  if (refusal) throw new Error(refusal);
  const edge = edgeOf(from, to, port);
  if (source.graph.edges.some((other) => edgeId(other) === edgeId(edge))) return flow;
  return updateGraph(flow, containerOf(source), (graph) => ({ ...graph, edges: [...graph.edges, edge] }));
}
