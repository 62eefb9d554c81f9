import { allSteps, portOf } from "@/lib/flow/graph";
import type { Edge, Flow, Graph, Note } from "@/lib/flow/schema";

// A selection holds steps by key, and edges and notes by these ids. No key has a colon, so they never collide.
export const edgeId = (edge: Edge): string => `edge:${edge.from}:${portOf(edge)}:${edge.to}`;
export const noteId = (note: Note): string => `note:${note.id}`;

export const allEdges = (flow: Graph): Edge[] =>
  [...new Set(allSteps(flow).map(({ graph }) => graph))].flatMap(({ edges }) => edges);

export const allIds = (flow: Flow): Set<string> =>
  new Set([
    ...allSteps(flow).map(({ step }) => step.key),
    ...allEdges(flow).map(edgeId),
    ...(flow.notes ?? []).map(noteId),
  ]);

/** `wanted` if it is free, and otherwise the first free one of `wanted_2`, `wanted_3`, … */
export function freeName(wanted: string, taken: { has(name: string): boolean }): string {
  const stem = wanted.replace(/(?<=.)_\d+$/, "");
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  return name;
}
