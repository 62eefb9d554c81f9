import { allSteps, findStep } from "./graph";
import { jsonEqual } from "./json";
import type { Flow, Step } from "./schema";

const onlyIn = (flow: Flow, other: Flow): Step[] =>
  allSteps(flow).flatMap(({ step }) => (findStep(other, step.key) ? [] : step));

const isSameStep = (a: Step, b: Step) =>
  a.kind === b.kind &&
  (jsonEqual(a.config, b.config) || (a.position !== undefined && jsonEqual(a.position, b.position)));

/**
 * The key in `draft` of each step of `old` that was renamed, by its old key.
 * A step has no identity but its key, so a renamed one is known by its settings or by its place on the canvas.
 */
export function renamedKeys(old: Flow, draft: Flow): Map<string, string> {
  const added = new Set(onlyIn(draft, old));
  const keys = new Map<string, string>();
  for (const step of onlyIn(old, draft)) {
    const renamed = [...added].find((other) => isSameStep(step, other));
    if (!renamed) continue;
    added.delete(renamed);
    keys.set(step.key, renamed.key);
  }
  return keys;
}
