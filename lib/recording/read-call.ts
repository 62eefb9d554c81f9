// A recorded call as people read it.
import { httpRequest } from "@/lib/actions/http";
import { isJsonObject, valueAt, type Json } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import type { Call } from "@/lib/flow/record";
import { actionOf } from "./player";

/** The body of a recorded HTTP answer, if that is JSON. */
export function jsonBodyOf(result: Json | undefined): Json | undefined {
  const text = valueAt(result, ["body", "text"]);
  try {
    return typeof text === "string" ? parseJson(text.replace(/^\uFEFF/, "")) : undefined;
  } catch {
    return undefined;
  }
}

export const isHttp = (call: Call): boolean => actionOf(call) === httpRequest.name;

/** What it does, and to what: `GET` and an address, or `collections.list` and a name. */
export function headlineOf(call: Call): { verb: string; target: string } {
  const text = (field: string) => [valueAt(call.args, [field])].find((value) => typeof value === "string");
  return {
    verb: (isHttp(call) && text("method")) || call.method,
    target: text("url") ?? text("operation") ?? text("name") ?? text("model") ?? text("key") ?? "",
  };
}

/** The answer, with an HTTP body parsed and first, and headers by name. */
export function answerOf(call: Call): Json | undefined {
  const { result } = call;
  if (!isHttp(call) || !isJsonObject(result) || result.body === undefined) return result;
  const { body, headers = [], status = null, url, redirected } = result;
  const parsed = jsonBodyOf(result);
  return {
    body: parsed === undefined ? (valueAt(body, ["text"]) ?? body) : parsed,
    status,
    headers: Array.isArray(headers) ? Object.fromEntries(headers as [string, string][]) : headers,
    ...(redirected === true && url !== undefined && { url }),
  };
}
