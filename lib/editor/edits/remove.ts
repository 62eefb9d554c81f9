import { edgesBy, portOf } from "@/lib/flow/graph";
import type { Edge, Flow, Graph } from "@/lib/flow/schema";
import { outPortsOf } from "@/lib/steps";
import { edgeId, noteId } from "../ids";
import { edgeOf, uniqueEdges } from "./edges";
import { updateFlow } from "./fields";
import { mapGraphs } from "../graphs";

/**
 * Takes steps out of one graph, and joins what led into them to what followed. A step's error path is not joined, nor
 * are a branch's alternatives when it has several: they would then all run, every time.
 */
export function withoutSteps(graph: Graph, keys: ReadonlySet<string>): Graph {
  if (!graph.steps.some(({ key }) => keys.has(key))) return graph;
  const outgoing = edgesBy(graph, "from");
  const ports = new Map(graph.steps.map((step) => [step.key, outPortsOf(step)]));
  const mainPath = (key: string) => {
    const edges = outgoing.get(key) ?? [];
    const port = ports.get(key)?.find((one) => edges.some((edge) => portOf(edge) === one));
    return edges.filter((edge) => portOf(edge) === port).map(({ to }) => to);
  };
  const bridge = (edge: Edge): Edge[] => {
    const reached = new Set([edge.to]);
    for (const key of reached) if (keys.has(key)) for (const next of mainPath(key)) reached.add(next);
    return [...reached].filter((key) => !keys.has(key)).map((key) => edgeOf(edge.from, key, edge.port));
  };
  return {
    steps: graph.steps.filter(({ key }) => !keys.has(key)),
    edges: uniqueEdges(graph.edges.filter(({ from }) => !keys.has(from)).flatMap(bridge)),
  };
}

/** Deletes steps, edges and notes. A loop goes with its body. */
export function remove(flow: Flow, ids: ReadonlySet<string>): Flow {
  const rest = mapGraphs(flow, (graph) => {
    const edges = graph.edges.filter((edge) => !ids.has(edgeId(edge)));
    return withoutSteps(edges.length === graph.edges.length ? graph : { ...graph, edges }, ids);
  });
  const notes = flow.notes?.filter((note) => !ids.has(noteId(note)));
  return notes?.length === flow.notes?.length ? rest : updateFlow(rest, { notes: notes?.length ? notes : undefined });
}
