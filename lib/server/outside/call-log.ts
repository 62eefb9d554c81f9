import { valueAt, type Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { MAX_RECORDED_BYTES, type Call } from "@/lib/flow/record";
import { messageOf } from "@/lib/flow/step-error";
import { describeArgs, describeResult } from "./describe";

/** It only withdraws a request, which has an entry of its own. */
export const UNRECORDED_METHOD = "fetch.abort";

/** Keeps one script's calls and their answers, for replay. Past the limit it keeps only the fact that there were more. */
export class CallLog {
  readonly calls: Call[] = [];
  #bytes = 0;

  async record(method: string, args: Json, answer: () => Promise<Json> | Json): Promise<Json> {
    if (method === UNRECORDED_METHOD) return answer();
    if (this.#bytes > MAX_RECORDED_BYTES) {
      if (!this.calls.at(-1)?.tooLarge) this.calls.push({ method, args: null, tooLarge: true });
      return answer();
    }
    const call: Call = { method, args: describeArgs(method, args) };
    this.calls.push(call);
    this.#bytes += approximateBytes(call as Json);
    try {
      const result = (await answer()) ?? null;
      this.#bytes += approximateBytes(result);
      if (this.#bytes > MAX_RECORDED_BYTES) call.tooLarge = true;
      else call.result = describeResult(method, result);
      return result;
    } catch (error) {
      call.error = messageOf(error);
      this.#bytes += call.error.length;
      throw error;
    }
  }

  /** `fetch` does not throw on an error status, so a script tends to fail later, with a message that hides the cause. */
  failedRequest(): string[] {
    const { args = null, result = null } = this.calls.findLast(({ method }) => method === "fetch") ?? {};
    const status = valueAt(result, ["status"]);
    const url = valueAt(args, ["url"]);
    if (typeof status !== "number" || status < 400 || typeof url !== "string" || !URL.canParse(url)) return [];
    // Only the host: a path or a query may hold a credential.
    return [`The last request before the failure, to ${new URL(url).host}, got status ${status}.`];
  }

  /** A copy, so that calls which are cut off when the script ends stay unanswered. */
  snapshot(): Call[] {
    return this.calls.map((call) => ({ ...call }));
  }
}
