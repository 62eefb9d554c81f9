import { allSteps, mapSteps } from "./graph";
import { sampleOf, withSample } from "./sample";
import type { Flow } from "./schema";

/** The draft's items, and those of the version that it lacks. */
function merged<Item>(drafts: Item[] = [], versions: Item[] = [], nameOf: (item: Item) => string): Item[] {
  const names = new Set(drafts.map(nameOf));
  return [...drafts, ...versions.filter((item) => !names.has(nameOf(item)))];
}

/** A version as the draft. What no triggered run uses is not taken back: tests, notes, pins and Input ctxs stay. */
export function restored(version: Flow, draft: Flow): Flow {
  const tests = merged(draft.tests, version.tests, ({ name }) => name);
  const notes = merged(draft.notes, version.notes, ({ id, text }) => id ?? text);
  const drafts = new Map(allSteps(draft).map(({ step }) => [step.key, step]));
  const flow = mapSteps(version, (step) => {
    const own = drafts.get(step.key);
    if (own?.kind !== step.kind) return step;
    const { pinned: _old, ...rest } = step;
    const { pinned, sample } = own;
    return { ...rest, ...(pinned && { pinned }), ...(sample && { sample }) };
  });
  return {
    ...withSample(flow, sampleOf(draft) ?? sampleOf(version)),
    ...(notes.length > 0 && { notes }),
    ...(tests.length > 0 && { tests }),
  };
}
