import { allSteps, findStep } from "@/lib/flow/graph";
import { jsonEqual } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Behaviour } from "./behaviour";

const onlyIn = (flow: Flow, other: Flow): Step[] =>
  allSteps(flow).flatMap(({ step }) => (findStep(other, step.key) ? [] : step));

const isSameStep = (a: Step, b: Step) =>
  a.kind === b.kind &&
  (jsonEqual(a.config, b.config) || (a.position !== undefined && jsonEqual(a.position, b.position)));

/**
 * Gives a function that puts what `old` did under the keys of `draft`.
 * A step has no identity but its key, so a renamed one is known by its settings or by its place on the canvas.
 */
export function followRenames(old: Flow, draft: Flow): (behaviour: Behaviour) => Behaviour {
  const added = new Set(onlyIn(draft, old));
  const keys = new Map<string, string>();
  for (const step of onlyIn(old, draft)) {
    const renamed = [...added].find((other) => isSameStep(step, other));
    if (!renamed) continue;
    added.delete(renamed);
    keys.set(step.key, renamed.key);
  }
  const keyOf = (key: string) => keys.get(key) ?? key;
  return ({ error, recording, results, ...rest }) => ({
    ...rest,
    error: error && { ...error, step: keyOf(error.step) },
    recording: Object.fromEntries(Object.entries(recording).map(([key, list]) => [keyOf(key), list])),
    results: new Map([...results].map(([key, result]) => [keyOf(key), result])),
  });
}
