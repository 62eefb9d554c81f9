// The form in which requests are kept and compared: easy to read in a diff, small, and free of credentials.
import type { Action, Payload } from "@/lib/actions/define-action";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";
import { jsonWithoutLinks, withoutLinks } from "@/lib/flow/links";
import { bytesIn, withBase64Body } from "./bytes";

const MAX_KEPT_BYTES = 64 * 1024;
export const MASK = "••••••";
const CREDENTIAL_HEADER = /authorization|cookie|token|secret|password|signature|hmac|api-?key/i;
/** These say where a list goes on, and prove nothing about who asks. */
const POSITION_HEADER = /(page|next|cursor|continuation|sync)[-_]?token$/i;

/** SHA-256, in hex. */
export type Digest = (text: string) => string;

/** A large value as a digest of it, which still shows whether it changed. Each run has its own links, so none is kept. */
export function abridge(value: Json, digest: Digest, maxBytes = MAX_KEPT_BYTES): Json {
  if (approximateBytes(value) <= maxBytes) return jsonWithoutLinks(value);
  const text = withoutLinks(stringifyJson(value));
  return `${text.slice(0, 60)}… (${text.length} characters, digest ${digest(text).slice(0, 16)})`;
}

export const mapFields = (object: JsonObject, change: (value: Json, name: string) => Json): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** A reference to a secret is not its value, so it stays. */
export const maskHeaders = (headers: JsonObject): JsonObject =>
  mapFields(headers, (value, name) =>
    CREDENTIAL_HEADER.test(name) && !POSITION_HEADER.test(name) && !String(value).includes("{{secrets.") ? MASK : value,
  );

export function readBody(body: Json, maxLength = MAX_KEPT_BYTES): Json {
  try {
    return typeof body === "string" && body.length <= maxLength ? parseJsonOrText(body, 64) : body;
  } catch {
    // Nested too deeply to be worth reading.
    return body;
  }
}

const isPairs = (value: Json): value is [string, Json][] =>
  Array.isArray(value) &&
  value.every((pair) => Array.isArray(pair) && typeof pair[0] === "string" && pair.length === 2);

export function describeRequest(request: JsonObject, digest: Digest): Json {
  const fields = mapFields(request, (given, name) => {
    const value = name === "headers" && isPairs(given) ? Object.fromEntries(given) : given;
    if (name === "headers" && isJsonObject(value)) return abridge(maskHeaders(value), digest);
    return abridge(name === "body" ? readBody(value) : value, digest);
  });
  return abridge(fields, digest, 2 * MAX_KEPT_BYTES);
}

function withoutLinksInBytes(input: Payload): Payload {
  const bytes = bytesIn(input);
  if (!bytes || bytes.length > MAX_KEPT_BYTES) return input;
  const text = new TextDecoder().decode(bytes);
  const hidden = withoutLinks(text);
  return hidden === text ? input : { ...(input as JsonObject), body: new TextEncoder().encode(hidden) };
}

/** `input` is as the caller gave it, so from a script it may have any form. */
export function describeInput({ unrecorded = [] }: Action, input: Payload, digest: Digest): Json {
  const json = withBase64Body(withoutLinksInBytes(input));
  if (!isJsonObject(json)) return abridge(json, digest);
  const kept = Object.entries(json).filter(([name, value]) => value !== undefined && !unrecorded.includes(name));
  return describeRequest(Object.fromEntries(kept), digest);
}

const sorted = (value: Json): Json =>
  isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same for two described requests that differ only in the order of their fields. */
export const requestText = (request: Json): string => stringifyJson(sorted(request));
