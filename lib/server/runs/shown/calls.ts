import { isJsonObject, valueAt, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";
import { jsonBodyOf } from "@/lib/recording/read-call";
import type { StepCalls } from "@/lib/sdk/runs";
import { showFailure, type Filter } from "./filters";

/** A JSON body is masked as the value that a step would make of it: its text can spell a credential with escapes. */
function showResult(result: Json, filter: Filter): Json {
  const body = jsonBodyOf(result);
  if (body === undefined || !isJsonObject(result)) return filter.value(result);
  const masked = filter.value(body);
  const text = masked === body ? (valueAt(result, ["body", "text"]) ?? null) : stringifyJson(masked);
  return { ...filter.fields({ ...result, body: null }), body: { text } };
}

export const showCall = ({ args, result, error, ...call }: Call, filter: Filter): Call => ({
  ...call,
  args: filter.value(args),
  ...(result !== undefined && { result: showResult(result, filter) }),
  ...(error && {
    error: typeof error === "string" ? filter.message(error) : (showFailure(error, filter) ?? undefined),
  }),
});

/** `recorded` is by `placeId`. */
export const showCalls = (recorded: ReadonlyMap<string, Call[]>, filter: Filter, only?: string): StepCalls[] =>
  [...recorded].flatMap(([place, calls]) => {
    const [step = "", ...passes] = place.split(".");
    if (only !== undefined && step !== only) return [];
    return { step, passes: passes.map(Number), calls: calls.map((call) => showCall(call, filter)) };
  });
