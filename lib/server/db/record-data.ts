import { jsonEqual, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { ApiError, type CollectionField } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";

const MAX_RECORD_BYTES = MEGABYTE;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
/** A long upsert makes its last id this much after it took the time. */
const ID_DELAY_MS = 60_000;

type Stamps = Record<(typeof SYSTEM_FIELDS)[number], string | null>;

/** Other programs have such ids too. Only Runnel gives all four fields, with the time of creation inside the id. */
function isFromRunnel({ id, createdAt, updatedAt, createdBy }: JsonObject): boolean {
  const isStamp = (time?: Json): time is string => typeof time === "string" && new Date(time).toJSON() === time;
  const isUuid = (text?: Json): text is string => typeof text === "string" && UUID.test(text);
  if (!isUuid(id) || !isStamp(createdAt) || !isStamp(updatedAt) || (createdBy !== null && !isUuid(createdBy)))
    return false;
  return Math.abs(parseInt(id.slice(0, 13).replace("-", ""), 16) - Date.parse(createdAt)) < ID_DELAY_MS;
}

/**
 * What was given, without the fields that Runnel sets. A record that was read from a collection may be written as it
 * is, and `target`'s own values may be repeated. Any other value there is the writer's data, and is refused.
 */
export function ownFieldsOf(given: JsonObject, target: Stamps, what: string): JsonObject {
  if (!SYSTEM_FIELDS.some((name) => Object.hasOwn(given, name))) return given;
  const { id, createdAt, updatedAt, createdBy, ...data } = given;
  // The record may have been changed since it was read.
  const wasRead = id === target.id || createdAt === target.createdAt;
  const lost = SYSTEM_FIELDS.find(
    (name) => Object.hasOwn(given, name) && given[name] !== target[name] && !(wasRead && name === "updatedAt"),
  );
  if (lost === undefined || (id !== target.id && isFromRunnel(given))) return data;
  const message = `${what} has its own "${lost}", which cannot be stored: Runnel sets "${lost}" on every record. Give it another name, or leave it out.`;
  throw new ApiError(400, "BAD_REQUEST", message);
}

function typeOf(value: Json): string {
  if (typeof value === "object") return Array.isArray(value) ? "list" : "JSON object";
  return typeof value === "bigint" ? "number" : typeof value;
}

/**
 * Throws unless the data fits the collection's fields. `what` opens the message. A stored record may be older than a
 * field, so what a write leaves as it is in `stored` does not stop it.
 */
export function assertValid(fields: CollectionField[], data: JsonObject, what: string, stored?: JsonObject): void {
  if (approximateBytes(data) > MAX_RECORD_BYTES)
    throw new ApiError(413, "TOO_LARGE", `${what} is larger than the limit of ${formatBytes(MAX_RECORD_BYTES)}.`);
  for (const { name, type, required } of fields) {
    const value = valueAt(data, [name]) ?? null;
    if (stored && jsonEqual(value, valueAt(stored, [name]) ?? null)) continue;
    if (value === null && required) throw new ApiError(400, "BAD_REQUEST", `${what} needs the field "${name}".`);
    if (value !== null && type !== "json" && typeOf(value) !== type)
      throw new ApiError(400, "BAD_REQUEST", `${what} has a ${typeOf(value)} in "${name}", which must be a ${type}.`);
  }
}

export const namesInWords = (names: string[]): string => names.map((name) => `"${name}"`).join(" and ");
