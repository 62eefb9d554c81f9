import { valueAt, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import type { StepRecord } from "@/lib/flow/record";
import type { RunInfo } from "@/lib/flow/run-info";
import { FORMAT_VERSION, type Flow } from "@/lib/flow/schema";
import type { Style } from "@/lib/script/styles/define-style";

/** The variable map, whose fields are what bare names find. */
export const VARIABLES = "$variables";
/** Something that is made from the earlier steps, in a way that cannot be followed. */
export const HISTORY = "$history";

const KEY = "probe_step";

/**
 * For each name of a style, the root of a template path that holds the same, found by asking the style for its values.
 * A name that has none, such as `$user`, stands for itself.
 */
export const rootsOf = cached((style: Style): ReadonlyMap<string, string> => {
  const roots = { input: { field: 1 }, last_output: {}, state: {}, event: {}, vars: {} };
  const output = { from: KEY };
  const record = { output, logs: [], stats: {} } as unknown as StepRecord;
  const step = { key: KEY, kind: "code", config: {} };
  const scope = {
    ...roots,
    lastOutput: roots.last_output,
    hasRequest: false,
    selection: [],
    ancestors: [{ step, record }],
  };
  const flow: Flow = { runnel: FORMAT_VERSION, name: "", steps: [step], edges: [] };
  const context = { scope, flow, info: {} as RunInfo, stepKey: "", extraInput: {}, env: {}, connections: [] };
  function rootOf(value: Json | undefined): string | undefined {
    const same = Object.entries(roots).find(([, root]) => root === value);
    if (same) return same[0];
    if (valueAt(value, [KEY]) === output) return valueAt(value, ["field"]) ? VARIABLES : "steps";
    if (valueAt(value, [KEY, "output"]) === output) return "$steps";
    return stringifyJson(value ?? null).includes(KEY) ? HISTORY : undefined;
  }
  return new Map(Object.entries(style.names).map(([name, { value }]) => [name, rootOf(value(context)) ?? name]));
});
