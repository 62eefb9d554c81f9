import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import type { Payload } from "@/lib/sandbox/packet";
import type { WireResponse } from "@/lib/script/network";
import type { BridgeCall } from ".";

/** Serves a guest's `http.request` and `abort` with the capabilities' `fetch` and `fetch.abort`. */
export function forGuests(call: BridgeCall): (method: string, input: Payload) => Promise<Payload> {
  let lastId = 0;
  return async (method, input) => {
    if (method === "abort") return call("fetch.abort", { id: valueAt(input as Json, ["abortId"]) ?? 0 });
    if (method !== "http.request") return call(method, input as Json);
    const { abortId = --lastId, headers, body, timeoutMs, redirect = "follow", ...rest } = input as JsonObject;
    const content = body as string | Uint8Array | undefined;
    const wire = typeof content === "object" ? { base64: Buffer.from(content).toString("base64") } : { text: content };
    const request = { ...rest, id: abortId, redirect, headers: Object.entries(headers ?? {}) };
    const answer = (await call(
      "fetch",
      (content === undefined ? request : { ...request, body: wire }) as Json,
    )) as WireResponse;
    if (answer.refused && "text" in answer.body) return { refusal: answer.body.text };
    return {
      ...answer,
      body: "text" in answer.body ? Buffer.from(answer.body.text) : Buffer.from(answer.body.base64, "base64"),
    };
  };
}
