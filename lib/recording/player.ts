import { Halt, type Caller, type CallRequest } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import { httpRequest } from "@/lib/actions/http";
import type { Failure } from "@/lib/flow/failure";
import { valueAt, type Json } from "@/lib/flow/json";
import { formatBytes } from "@/lib/flow/limits";
import { cached } from "@/lib/flow/lazy";
import type { Improvisation, Readings, Repeat } from "@/lib/flow/readings";
import { MAX_RECORDED_BYTES, placeId, type Call, type StepRecord } from "@/lib/flow/record";
import type { StepPlace } from "@/lib/flow/run-info";
import type { Exchange, Recording } from "@/lib/flow/schema";
import { failure, StepError, stepError } from "@/lib/flow/step-error";
import { restoreAnswer } from "./bytes";
import { requestText } from "./describe";
import { timeLimitOf } from "./recorder";

/** Stored runs and tests also name an HTTP request `fetch`. */
export const actionOf = ({ method }: Call): string => (method === "fetch" ? httpRequest.name : method);

export const isAnswered = ({ result, error }: Call): boolean => result !== undefined || error !== undefined;

export interface PlayerOptions {
  /** Whether a call with no recording of the very same input takes the next answer of its action. */
  isLenient: boolean;
  /** The failure, with the reason `needs-server`, for a call that cannot be answered. `deed` completes "This step …". */
  unrecorded(deed: string): Failure;
  /** For the times and random values that were not recorded. */
  improvisation: Improvisation;
  /** Hears of each request, with the recorded call that answers it. */
  onCall?(request: CallRequest, call: Call | undefined): void;
}

/** Hands out each call once. Those made at the same time get their own answers, whatever order they come in. */
function createShelf(calls: readonly Call[], isLenient: boolean) {
  const exactly = (action: string, args: Json) => `${action} ${requestText(args)}`;
  const used = new Set<Call>();
  const stacks = new Map<string, Call[]>();
  // Whether a call is granted is for the step, as it is now, to say.
  for (const call of calls.filter(({ refused }) => !refused).reverse()) {
    for (const name of [exactly(actionOf(call), call.args), actionOf(call)])
      if (!stacks.get(name)?.push(call)) stacks.set(name, [call]);
  }
  const last = new Map<string, Call>();
  function take(name: string): Call | undefined {
    const stack = stacks.get(name) ?? [];
    let call = stack.pop();
    while (call && used.has(call)) call = stack.pop();
    if (call) used.add(call);
    return call;
  }
  return ({ action, described }: CallRequest): Call | undefined => {
    const name = exactly(action.name, described());
    const call = take(name) ?? (isLenient ? take(action.name) : undefined);
    if (call) return (last.set(name, call), call);
    // A call that never worked fails again for each further try.
    const { error, result } = last.get(name) ?? {};
    const hasFailed = error !== undefined || (result !== undefined && action.failed?.(restoreAnswer(action, result)));
    return hasFailed ? last.get(name) : calls.find(({ tooLarge }) => tooLarge);
  };
}

const byScript = cached((list: Readings[]) => new Map(list.map(({ script = 0, ...readings }) => [script, readings])));

function treatsRedirectOtherwise(input: unknown, result: Json): boolean {
  const { redirect = "follow" } = (input ?? {}) as { redirect?: string };
  if (valueAt(result, ["redirected"]) === true) return redirect !== "follow";
  const [status, headers] = [valueAt(result, ["status"]), valueAt(result, ["headers"])];
  const isRedirect = [301, 302, 303, 307, 308].some((one) => one === status) && Array.isArray(headers);
  // Only a script's answer has a `url`, and only a script can choose.
  if (!isRedirect || valueAt(result, ["url"]) === undefined) return false;
  return redirect !== "manual" && headers.some((header) => valueAt(header, [0]) === "location");
}

const untilAborted = (signal: AbortSignal) =>
  new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** Answers one run's calls from a recording. It waits for nothing, and a step's retries go on where its last try left off. */
export function createPlayer(recording: Recording, { isLenient, unrecorded, improvisation, onCall }: PlayerOptions) {
  const exchanges = new Map<string, Exchange>(
    Object.entries(recording).flatMap(([key, list]) => list.map((one) => [placeId(key, one.passes), one] as const)),
  );
  const shelves = new Map<string, ReturnType<typeof createShelf>>();

  const beganAtMs = performance.now();
  let latestMs = improvisation.atMs;

  function find({ key, passes }: StepPlace, request: CallRequest): Call | undefined {
    const place = placeId(key, passes);
    if (!shelves.has(place)) shelves.set(place, createShelf(exchanges.get(place)?.calls ?? [], isLenient));
    return shelves.get(place)?.(request);
  }

  return {
    skipsWaits: true,

    async call({ place, script }: Caller, request: CallRequest): Promise<Payload> {
      const { action, input, signal } = request;
      const halt = (why = "") => new Halt(unrecorded(action.deed(input) + why));
      const call = find(place, request);
      onCall?.(request, call);
      if (!call && action.assumed !== undefined) return action.assumed;
      if (!call) throw halt();
      if (call.tooLarge) throw halt(`, which was past the ${formatBytes(MAX_RECORDED_BYTES)} that a run records`);
      if (!isAnswered(call)) return script ? untilAborted(signal) : Promise.reject(halt());

      const { result = null, afterMs = 0, durationMs = 0 } = call;
      const error = typeof call.error === "string" ? failure("exception", call.error) : call.error;
      const limitMs = timeLimitOf(input) ?? Infinity;
      const late = (ms: number, limit: number) => `The recorded answer took ${ms} ms, and the limit is ${limit} ms.`;
      if (script && afterMs + durationMs > script.timeoutMs)
        throw new Halt(failure("timeout", late(afterMs + durationMs, script.timeoutMs)));
      if (durationMs > limitMs) throw stepError("timeout", late(durationMs, limitMs));
      if (error?.reason === "timeout" && limitMs > durationMs && limitMs < Infinity)
        throw halt(" with more time than the run gave it");
      if (error) throw new StepError(error);
      if (treatsRedirectOtherwise(input, result)) throw halt(" and treats its redirect in another way");
      return restoreAnswer(action, result);
    },

    repeat({ key, passes }: StepPlace, script: number): Repeat {
      const place = placeId(key, passes);
      const list = exchanges.get(place)?.readings;
      const readings = (list && byScript(list).get(script)) ?? {};
      // A step's later scripts are a loop's conditions, which may be waiting for a time to come.
      const atMs = latestMs + (script > 1 ? Math.round(performance.now() - beganAtMs) : 0);
      latestMs = Math.max(latestMs, readings.clock?.at(-1)?.[0] ?? 0);
      return { readings, improvisation: { atMs, seed: `${improvisation.seed} ${place} ${script}` } };
    },

    /** How the step ended, where the recording stands for it as a whole. */
    standIn({ key, passes }: StepPlace): Partial<StepRecord> | undefined {
      const { output, wrote, error } = exchanges.get(placeId(key, passes)) ?? {};
      if (error) return { error };
      return output === undefined ? undefined : { output, wrote };
    },
  };
}
