import { SCRIPT_ACTIONS } from "@/lib/actions";
import { READINGS, type Bridge, type Caller } from "@/lib/actions/call";
import type { Payload } from "@/lib/actions/define-action";
import { httpRequest, type HttpAnswer, type Refused } from "@/lib/actions/http";
import { isJsonObject, type JsonObject } from "@/lib/flow/json";
import type { Repeat } from "@/lib/flow/readings";
import { readingsSchema } from "@/lib/flow/readings-schema";
import { isFileCall } from "@/lib/script/file-pieces";
import type { ScriptResult } from "@/lib/script/job";
import { makeCall, type Outlet } from "./calls";
import { createFileCalls } from "./file-calls";
import type { ScriptReader } from "./step-readings";

/** `fetch` does not throw on an error status, so a script tends to fail later, with a message that hides the cause. */
function failedRequest(url: unknown, answer: HttpAnswer | Refused): string | undefined {
  const status = "refusal" in answer ? 403 : answer.status;
  if (status < 400 || !URL.canParse(String(url))) return undefined;
  // Only the host: a path or a query may hold a credential.
  return `The last request before the failure, to ${new URL(String(url)).host}, got status ${status}.`;
}

/**
 * Runs a script with a bridge to the actions, and ends its calls when it ends. The script is not trusted.
 * It withdraws a call by sending `abort` with the `abortId` that it put in that call's input.
 */
export async function withBridge(
  outlet: Outlet,
  script: Caller,
  reader: ScriptReader,
  run: (bridge: Bridge, repeat?: Repeat) => Promise<ScriptResult>,
): Promise<ScriptResult> {
  // Most scripts make no call, and pay nothing.
  let open: { caller: Caller; ended: AbortController; abortable: Map<unknown, AbortController> } | undefined;
  let files: ReturnType<typeof createFileCalls> | undefined;
  let hasEnded = false;
  let hint: string | undefined;

  function begin() {
    const ended = new AbortController();
    const abortable = new Map<unknown, AbortController>();
    return { ended, abortable, caller: { ...script, signal: AbortSignal.any([script.signal, ended.signal]) } };
  }

  async function bridge(name: string, payload: Payload): Promise<Payload> {
    const { abortId, ...fields }: JsonObject = isJsonObject(payload) ? payload : {};
    if (name === "abort") return (open?.abortable.get(abortId)?.abort(), null);
    if (name === READINGS) return (reader.add(readingsSchema.parse(payload)), null);
    if (!hasEnded && isFileCall(name)) return (files ??= createFileCalls(outlet.host)).call(name, payload);
    const action = hasEnded ? undefined : SCRIPT_ACTIONS.find((one) => one.name === name);
    if (!action) throw new Error(`"${name.slice(0, 50)}" is not available to this script.`);
    const { caller, abortable } = (open ??= begin());
    if (abortable.has(abortId)) throw new Error("A call with this abortId is in flight.");
    const aborter = abortId === undefined ? undefined : new AbortController();
    if (aborter) abortable.set(abortId, aborter);
    try {
      const signal = aborter && AbortSignal.any([caller.signal, aborter.signal]);
      const answer = await makeCall(outlet, caller, action, aborter ? fields : payload, { signal });
      if (action === httpRequest) hint = failedRequest(fields.url, answer as HttpAnswer | Refused);
      return answer;
    } finally {
      abortable.delete(abortId);
    }
  }

  try {
    const result = await run(bridge, reader.repeat);
    reader.end(result.readings);
    if (result.error && hint) script.warn(hint);
    return result;
  } finally {
    hasEnded = true;
    open?.ended.abort();
    files?.close();
  }
}
