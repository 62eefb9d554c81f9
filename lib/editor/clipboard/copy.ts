import { FORMAT_VERSION, type Flow } from "@/lib/flow/schema";
import { outermost } from "../edits/move";
import { noteId } from "../ids";
import { moved, originOf } from "../layout/geometry";

/** The selected steps and notes, with the edges among them, as a flow file. `undefined` when there are none. */
export function copyOf(flow: Flow, ids: ReadonlySet<string>): Flow | undefined {
  const chosen = outermost(flow, ids);
  const notes = flow.notes?.filter((note) => ids.has(noteId(note))) ?? [];
  if (chosen.length + notes.length === 0) return undefined;
  return {
    runnel: FORMAT_VERSION,
    name: flow.name,
    steps: chosen.map(({ step, loops }) => moved(step, originOf([...loops, step]))),
    edges: [...new Set(chosen.map(({ graph }) => graph))]
      .flatMap(({ edges }) => edges)
      .filter(({ from, to }) => ids.has(from) && ids.has(to)),
    ...(notes.length > 0 && { notes }),
  };
}
