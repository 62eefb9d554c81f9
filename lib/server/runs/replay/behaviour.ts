import { httpRequest } from "@/lib/actions/http";
import { replyOf } from "@/lib/engine/reply";
import { everySeen, type Seen } from "@/lib/engine/seen";
import { waitingIn } from "@/lib/engine/suspending";
import { isTrigger } from "@/lib/flow/graph";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonWithoutLinks } from "@/lib/flow/links";
import type { SizeLimits } from "@/lib/flow/limits";
import { mayBeInexact } from "@/lib/flow/readings";
import { placeId, type Call, type RunResult } from "@/lib/flow/record";
import type { Exchange, Flow, InputCtx, Recording } from "@/lib/flow/schema";
import { describeRequest } from "@/lib/recording/describe";
import { actionOf, isAnswered } from "@/lib/recording/player";
import { definitionOf, outPortsOf, sentBy } from "@/lib/steps";
import { modelChat } from "@/lib/steps/agent/actions";
import { digest } from "../../base/digest";
import { assumptionsOf } from "./assumptions";
import { settingsOf } from "./settings";

/** What a run did, real or replayed, in the form in which two are compared. */
export interface Behaviour {
  output: Json;
  error: RunResult["error"];
  recording: Recording;
  /** By key, each step's result: for one inside a loop, a list of them. */
  results: ReadonlyMap<string, Json>;
  /** Absent from a test that does not state them. */
  settings?: JsonObject;
  /** A script read a time or a random value that the run did not keep. */
  isInexact?: boolean;
}

/** What a step sent is rebuilt from what it saw, and `describe` gives it the form in which it is kept. */
interface Reading {
  limits: SizeLimits;
  describe(sent: JsonObject): Json;
  /** Only the first answer reaches the caller. */
  hasAnswered?: boolean;
}

function sentIn({ step, scope, record }: Seen, reading: Reading): JsonObject | undefined {
  if (step.disabled) return undefined;
  const reply = replyOf(step, record, scope, reading.limits);
  if (!reply) return sentBy(step, scope, reading.limits);
  const unheard = reading.hasAnswered;
  reading.hasAnswered = true;
  return { ...reply, status: String(reply.status), ...(unheard && { unheard }) };
}

function exchangeOf(seen: Seen, calls: Call[] | undefined, reading: Reading): Exchange | undefined {
  const { step, passes, record } = seen;
  const place = passes.length > 0 && { passes: [...passes] };
  if (record.source === "pinned") return { ...place, pinned: true, output: record.output };
  // A script's calls may not be all that it did: a container has a network of its own.
  const whole = !record.limits && calls?.every(isAnswered) ? undefined : sentIn(seen, reading);
  if (whole === undefined) {
    const isUntimed = calls?.some((call) => isAnswered(call) && call.durationMs === undefined);
    return calls && { ...place, calls, ...(isUntimed && { assumes: assumptionsOf(seen) }) };
  }
  const sent = reading.describe(whole);
  if (definitionOf(step).passesOn) return { ...place, sent };
  const standing = { ...place, sent, assumes: assumptionsOf(seen, "runtime" in whole) };
  if (!record.error) return { ...standing, output: record.output, ...(record.wrote && { wrote: record.wrote }) };
  const { retryAfterMs, ...error } = record.error;
  return error.reason === "needs-server" ? undefined : { ...standing, error };
}

function withReadings(exchange: Exchange | undefined, { passes, record }: Seen): Exchange | undefined {
  const readings = record.readings?.map(({ isImprovised, ...kept }) => kept);
  return readings ? { ...(passes.length > 0 && { passes: [...passes] }), ...exchange, readings } : exchange;
}

function resultOf({ step, record: { error, output, wrote, appended, port } }: Seen): JsonObject {
  if (error) return { error: error.message };
  return {
    ...(!definitionOf(step).passesOn && !isTrigger(step) && { output }),
    ...(wrote && { state: wrote }),
    ...(appended && { appended }),
    ...(outPortsOf(step).length > 1 && port && { port }),
  };
}

/** A stored run keeps its calls apart from its records, by `placeId`. */
export function behaviourOf(
  { flow, ctx, output, error, steps }: { flow: Flow; ctx: InputCtx } & Pick<RunResult, "output" | "error" | "steps">,
  limits: SizeLimits,
  storedCalls?: ReadonlyMap<string, Call[]>,
  describe: Reading["describe"] = (sent) => describeRequest(sent, digest),
): Behaviour {
  const reading = { limits, describe };
  const exchanges = new Map<string, Exchange[]>();
  const results = new Map<string, Json>();
  let isInexact = false;
  for (const seen of everySeen(flow, ctx, steps)) {
    isInexact ||= mayBeInexact(seen.record);
    const { key } = seen.step;
    const calls = seen.record.calls ?? storedCalls?.get(placeId(key, seen.passes));
    const exchange = withReadings(exchangeOf(seen, calls, reading), seen);
    if (exchange && !exchanges.get(key)?.push(exchange)) exchanges.set(key, [exchange]);
    const earlier = results.get(key);
    if (earlier && seen.passes.length > 0) (earlier as Json[]).push(resultOf(seen));
    else results.set(key, seen.passes.length > 0 ? [resultOf(seen)] : resultOf(seen));
  }
  // A replay has stand-ins for the run's links.
  const general = <Value>(value: Value) =>
    waitingIn(flow).hasLinks ? (jsonWithoutLinks(value as Json) as Value) : value;
  for (const [key, result] of results) results.set(key, general(result));
  return {
    ...general({ output, error, recording: Object.fromEntries(exchanges) }),
    results,
    settings: settingsOf(flow),
    isInexact,
  };
}

/** Waiting for a socket's next message asks nothing of the other side. */
const isRequest = ({ method }: Call) => method !== "socket.next";

function requestOf(call: Call): Json {
  const { method, args } = call;
  // The Agent step's request reads the same whether it was recorded as a call or as a whole step.
  if ([httpRequest.name, modelChat.name].includes(actionOf(call))) return args;
  return { call: method, ...(isJsonObject(args) ? args : { args }) };
}

/** By step key, all that the step sent, in order. */
export function requestsOf(recording: Recording): Map<string, Json[]> {
  const lists = Object.entries(recording).map(([key, exchanges]): [string, Json[]] => [
    key,
    exchanges.flatMap(({ sent, calls = [] }) => (sent === undefined ? calls.filter(isRequest).map(requestOf) : [sent])),
  ]);
  return new Map(lists.filter(([, requests]) => requests.length > 0));
}
