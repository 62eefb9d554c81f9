// The form in which requests are kept and compared: easy to read in a diff, small, and free of credentials.
import { createHash } from "node:crypto";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";

const MAX_KEPT_BYTES = 64 * 1024;
const MASK = "••••••";
const CREDENTIAL_HEADER = /authorization|cookie|token|secret|password|signature|hmac|api-?key/i;

/** A large value as a digest of it, which still shows whether it changed. */
export function abridge(value: Json, maxBytes = MAX_KEPT_BYTES): Json {
  if (approximateBytes(value) <= maxBytes) return value;
  const text = stringifyJson(value);
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 16);
  return `${text.slice(0, 60)}… (${text.length} characters, digest ${digest})`;
}

const mapFields = (object: JsonObject, change: (value: Json, name: string) => Json): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** A reference to a secret is not its value, so it stays. */
export const maskHeaders = (headers: JsonObject): JsonObject =>
  mapFields(headers, (value, name) =>
    CREDENTIAL_HEADER.test(name) && !String(value).includes("{{secrets.") ? MASK : value,
  );

function readBody(body: Json): Json {
  try {
    return typeof body === "string" && body.length <= MAX_KEPT_BYTES ? parseJsonOrText(body, 64) : body;
  } catch {
    // Nested too deeply to be worth reading.
    return body;
  }
}

export function describeRequest(request: JsonObject): Json {
  const fields = mapFields(request, (value, name) => {
    if (name === "headers" && isJsonObject(value)) return abridge(maskHeaders(value));
    return abridge(name === "body" ? readBody(value) : value);
  });
  return abridge(fields, 2 * MAX_KEPT_BYTES);
}

const isPairs = (value: Json | undefined): value is [string, Json][] =>
  Array.isArray(value) &&
  value.every((pair) => Array.isArray(pair) && typeof pair[0] === "string" && pair.length === 2);

/** `args` come from the guest, so they may have any form. */
export function describeArgs(method: string, args: Json): Json {
  if (!isJsonObject(args)) return abridge(args);
  const fields = { ...args, ...(isPairs(args.headers) && { headers: Object.fromEntries(args.headers) }) };
  if (method !== "fetch") return describeRequest(fields);
  const { id, redirect, body, ...request }: JsonObject = fields;
  return describeRequest({ ...request, ...(body !== undefined && { body: valueAt(body, ["text"]) ?? body }) });
}

/** A session's cookie is of no use to a replay, and a test would carry it into the flow's file. */
export function describeResult(method: string, result: Json): Json {
  if (method !== "fetch" || !isJsonObject(result) || !isPairs(result.headers)) return result;
  const headers = result.headers.map(([name, value]) => [name, name === "set-cookie" ? "masked=" : value]);
  return { ...result, headers };
}
