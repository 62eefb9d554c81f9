// Recordings and journals are JSON, so there a body of bytes is `{text}` or `{base64}`.
import { fromUint8Array, toUint8Array } from "js-base64";
import type { Action, Payload } from "@/lib/actions/define-action";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";

export function bytesIn(payload: Payload): Uint8Array | undefined {
  const body: unknown = isJsonObject(payload) ? payload.body : undefined;
  return body instanceof Uint8Array ? body : undefined;
}

export function withBase64Body(payload: Payload): Json {
  const bytes = bytesIn(payload);
  return bytes ? { ...(payload as JsonObject), body: { base64: fromUint8Array(bytes) } } : (payload as Json);
}

/** Text that it accepts turns back into the very same bytes. */
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function storeAnswer(answer: Payload): Json {
  const bytes = bytesIn(answer);
  try {
    return bytes ? { ...(answer as JsonObject), body: { text: UTF8.decode(bytes) } } : (answer as Json);
  } catch {
    return withBase64Body(answer);
  }
}

export function restoreAnswer({ answersBytes }: Action, stored: Json): Payload {
  if (!answersBytes || !isJsonObject(stored) || stored.body === undefined) return stored;
  const [text, base64] = [valueAt(stored.body, ["text"]), valueAt(stored.body, ["base64"])];
  const body = typeof base64 === "string" ? toUint8Array(base64) : new TextEncoder().encode(String(text ?? ""));
  return { ...stored, body };
}
