import { renamedKeys } from "@/lib/flow/renamed-keys";
import type { Flow } from "@/lib/flow/schema";
import type { Behaviour } from "./behaviour";

/** Gives a function that puts what `old` did under the keys of `draft`. */
export function followRenames(old: Flow, draft: Flow): (behaviour: Behaviour) => Behaviour {
  const keys = renamedKeys(old, draft);
  const keyOf = (key: string) => keys.get(key) ?? key;
  return ({ error, recording, results, ...rest }) => ({
    ...rest,
    error: error && { ...error, step: keyOf(error.step) },
    recording: Object.fromEntries(Object.entries(recording).map(([key, list]) => [keyOf(key), list])),
    results: new Map([...results].map(([key, result]) => [keyOf(key), result])),
  });
}
