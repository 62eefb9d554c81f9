import type { Caller, CallRequest } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import type { Readings } from "@/lib/flow/readings";
import { MAX_RECORDED_BYTES, type Call } from "@/lib/flow/record";
import { toFailure } from "@/lib/flow/step-error";
import { Suspended } from "@/lib/flow/waiting";
import { bytesIn, storeAnswer } from "./bytes";

const answerBytes = (answer: Payload): number => bytesIn(answer)?.length ?? approximateBytes(answer as Json);

export const timeLimitOf = (input: unknown): number | undefined => (input as { timeoutMs?: number } | null)?.timeoutMs;

/** Records one run's calls, each attempt's too, for replay and the preview. Past its limit it keeps only that there were more. */
export class Recorder {
  // A step's own call can be played from its output, and a script's cannot, so steps must not use up the scripts' room.
  readonly #bytes = { script: 0, step: 0, readings: 0 };
  #firstCallAtMs?: WeakMap<Caller, number>;

  /** Adds the call to `calls` as it starts, and its ending once `answer` settles. A `refused` call never left. */
  async record(
    calls: Call[],
    caller: Caller,
    { action, input, described, signal, refused }: CallRequest & { refused?: boolean },
    answer: () => Promise<Payload>,
  ): Promise<Payload> {
    const account = caller.script ? "script" : "step";
    const fits = (bytes: number) => (this.#bytes[account] += bytes) <= MAX_RECORDED_BYTES;
    if (!fits(0)) {
      if (!calls.at(-1)?.tooLarge) calls.push({ method: action.name, args: null, tooLarge: true });
      return answer();
    }
    const startedAtMs = performance.now();
    const afterMs = Math.round(startedAtMs - this.#firstCallOf(caller, startedAtMs));
    const call: Call = { method: action.name, args: described(), ...(afterMs > 0 && { afterMs }) };
    if (refused) call.refused = true;
    calls.push(call);
    fits(approximateBytes(call as Json));
    const elapsedMs = () => Math.round(performance.now() - startedAtMs);
    try {
      const result = await answer();
      // A call that was withdrawn, or that its script did not wait for, stays unanswered.
      if (signal.aborted) return result;
      call.durationMs = elapsedMs();
      if (!fits(answerBytes(result))) call.tooLarge = true;
      else
        call.result = storeAnswer(refused ? result : (action.redact?.(result, input, account === "script") ?? result));
      return result;
    } catch (thrown) {
      const { retryAfterMs, ...error } = toFailure(thrown);
      if (signal.aborted || thrown instanceof Suspended || error.reason === "needs-server") throw thrown;
      call.durationMs = (error.reason === "timeout" && timeLimitOf(input)) || elapsedMs();
      call.error = error;
      fits(error.message.length);
      throw thrown;
    }
  }

  keepReadings(kept: Readings[], readings: Readings): void {
    if ((this.#bytes.readings += approximateBytes(readings as Json)) <= MAX_RECORDED_BYTES) kept.push(readings);
    else if (!kept.at(-1)?.isCut) kept.push({ ...(readings.script && { script: readings.script }), isCut: true });
  }

  #firstCallOf(caller: Caller, nowMs: number): number {
    const times = (this.#firstCallAtMs ??= new WeakMap());
    return times.get(caller) ?? (times.set(caller, nowMs), nowMs);
  }
}
