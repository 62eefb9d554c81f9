import { allSteps, triggerOf } from "@/lib/flow/graph";
import type { Flow, Position } from "@/lib/flow/schema";
import { graphIn, takenKeys } from "../edits/add";
import { updateGraph, type Container } from "../graphs";
import { addNote, newNote } from "../edits/notes";
import { remove } from "../edits/remove";
import { freeName, noteId } from "../ids";
import { withLayout } from "../edits/auto-layout";
import { boundsOf, boxOf, firstFree, FRAME, minus, moved, noteBox, plus, positionOf, snap } from "../layout/geometry";
import { growFrames } from "../layout/spacing";
import { renameStep } from "../rename/rename";

export { readPasted, workflowIn } from "./read";

export interface Pasted {
  flow: Flow;
  /** What was added, to select. */
  ids: string[];
  /** What the person should know of it. */
  remarks: string[];
}

/** Gives a new key to each pasted step whose own is taken. References among the pasted steps follow. */
function withFreeKeys(clip: Flow, flow: Flow, remarks: string[]): Flow {
  const inFlow = takenKeys(flow);
  const taken = new Set([...inFlow, ...takenKeys(clip)]);
  let free = clip;
  for (const { key } of allSteps(clip)
    .map(({ step }) => step)
    .filter((step) => inFlow.has(step.key))) {
    const to = freeName(key, taken);
    taken.add(to);
    const renamed = renameStep(free, key, to, { mentionsOnly: true });
    const [doubt] = renamed.leftovers.filter(({ line }) => line !== undefined);
    if (doubt) remarks.push(`${key} is now ${to}. Check line ${doubt.line} of the script that reads it.`);
    free = renamed.flow;
  }
  return free;
}

/** Adds a clip's steps and notes to one of the flow's graphs, at or below a point of the canvas. */
export function paste(flow: Flow, given: Flow, container: Container, at: Position): Pasted {
  const remarks: string[] = [];
  let clip = withLayout(given);
  const trigger = triggerOf(clip);
  if (trigger && (triggerOf(flow) || container !== null)) {
    clip = remove(clip, new Set([trigger.key]));
    remarks.push("A flow has one trigger, so the copied one was left out.");
  }
  const notes = clip.notes ?? [];
  if (clip.steps.length + notes.length === 0)
    throw new Error(trigger ? "A flow has one trigger." : "There are no steps in it.");
  clip = withFreeKeys(clip, flow, remarks);
  const missing = clip.variables?.filter(({ name }) => !flow.variables?.some((own) => own.name === name)) ?? [];
  if (missing.length > 0) remarks.push(`Added its variables: ${missing.map(({ name }) => name).join(", ")}.`);

  const { graph, origin } = graphIn(flow, container);
  const bounds = boundsOf([...clip.steps.map(boxOf), ...notes.map(noteBox)]);
  const isFirstInLoop = container !== null && graph.steps.length === 0;
  const wanted = isFirstInLoop ? { x: FRAME.left, y: FRAME.top } : minus(at, origin);
  const obstacles = [...graph.steps.map(boxOf), ...(clip.steps.length === 0 ? (flow.notes ?? []).map(noteBox) : [])];
  const shift = snap(minus(firstFree({ ...bounds, x: wanted.x, y: wanted.y }, obstacles), bounds));
  const steps = clip.steps.map((step) => moved(step, plus(positionOf(step), shift)));
  const ids = steps.map(({ key }) => key);
  let next = updateGraph(flow, container, (own) => ({
    steps: [...own.steps, ...steps],
    edges: [...own.edges, ...clip.edges],
  }));
  if (ids[0]) next = growFrames(next, ids[0]);
  for (const note of notes) {
    const { id, position } = newNote(next, plus(plus(positionOf(note), shift), origin));
    next = addNote(next, { ...note, id, position });
    ids.push(noteId({ ...note, id }));
  }
  return {
    flow: missing.length > 0 ? { ...next, variables: [...(flow.variables ?? []), ...missing] } : next,
    ids,
    remarks,
  };
}
