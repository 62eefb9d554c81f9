// Some recordings give only how a step ended, and not its attempts. They hold only while what led to that ending stays.
import type { Seen } from "@/lib/engine/seen";
import { varsOf } from "@/lib/engine/reach";
import { findStep } from "@/lib/flow/graph";
import { jsonEqual, type Json, type JsonObject } from "@/lib/flow/json";
import { placeId } from "@/lib/flow/record";
import type { Exchange, Flow, Recording, Step } from "@/lib/flow/schema";
import { configOf, errorActionOf } from "@/lib/steps";

const timeoutOf = (step: Step) => (configOf(step) as { timeoutMs?: number }).timeoutMs ?? null;

const recoveryOf = (step: Step): Json => ({
  retries: step.onError?.retries ?? 0,
  fallbacks: errorActionOf(step) === "fallbacks" ? (step.onError?.fallbacks ?? []) : [],
});

/** All that a script on a machine of its own depends on, beside its code, which is compared as its request. */
function surroundingsOf(step: Step, vars: JsonObject): Json {
  const { code, timeoutMs, ...config } = configOf(step) as JsonObject;
  return { ...config, vars };
}

export function assumptionsOf({ step, scope, record }: Seen, isMachine = false): JsonObject {
  const hasRecovered =
    record.attempts > 1 || record.warnings.some((text) => /^(The step failed, and f|F)allback \d/.test(text));
  return {
    timeoutMs: timeoutOf(step),
    // An attempt that failed may have run out of time, so then no other limit is known to give the same.
    ...(!hasRecovered && record.error?.reason !== "timeout" && { tookMs: Math.ceil(record.stats.wallTimeMs) }),
    ...(hasRecovered && { recovery: recoveryOf(step) }),
    ...(isMachine && { surroundings: surroundingsOf(step, scope.vars) }),
  };
}

function doubtAbout({ timeoutMs, tookMs, recovery, surroundings }: JsonObject, step: Step, flow: Flow) {
  if (recovery !== undefined && !jsonEqual(recovery, recoveryOf(step)))
    return "The run needed its retries or fallbacks and did not record each attempt, so the effect of changing them is unknown.";
  const limitMs = timeoutOf(step);
  if (limitMs !== timeoutMs && !(limitMs !== null && typeof tookMs === "number" && limitMs >= tookMs))
    return "The run did not record how long each call took, so the effect of this time limit is unknown.";
  if (surroundings !== undefined && !jsonEqual(surroundings, surroundingsOf(step, varsOf(flow))))
    return "A replay does not run it, so the effect of changing its settings or the flow's variables is unknown.";
  return undefined;
}

export const mapExchanges = (recording: Recording, change: (exchange: Exchange, key: string) => Exchange): Recording =>
  Object.fromEntries(Object.entries(recording).map(([key, list]) => [key, list.map((one) => change(one, key))]));

/** Empties the exchanges that do not hold for this flow, and says why by step. */
export function withoutDoubtful(recording: Recording, flow: Flow) {
  const doubts = new Map<string, string>();
  const usable = mapExchanges(recording, (exchange, key) => {
    const step = findStep(flow, key)?.step;
    const doubt = step && exchange.assumes && doubtAbout(exchange.assumes, step, flow);
    if (!doubt) return exchange;
    doubts.set(key, doubt);
    return { passes: exchange.passes, readings: exchange.readings };
  });
  return { usable, doubts };
}

/** A replay learns nothing of its own about attempts, so what it records holds as far as what it was played from. */
export function withAssumptionsOf(source: Recording, played: Recording): Recording {
  const assumed = new Map(
    Object.entries(source).flatMap(([key, list]) =>
      list.map((one) => [placeId(key, one.passes), one.assumes] as const),
    ),
  );
  return mapExchanges(played, ({ assumes: own, ...exchange }, key) => {
    const assumes = assumed.get(placeId(key, exchange.passes));
    return { ...exchange, ...(assumes && { assumes }) };
  });
}
