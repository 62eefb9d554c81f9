import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { ApiError, type CollectionField } from "@/lib/sdk";
import { SYSTEM_FIELDS } from "@/lib/sdk/collections";

const MAX_RECORD_BYTES = MEGABYTE;
const RECORD_ID = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

const isRecordId = (id: Json | undefined): boolean => typeof id === "string" && RECORD_ID.test(id);

/**
 * What was given, without the fields that Runnel sets. A record that was read from a collection may be written back
 * as it is. In anything else such a field is the writer's own data, which would be lost, so `onDropped` is told.
 */
export function ownFieldsOf(given: JsonObject, onDropped: (message: string) => void): JsonObject {
  const field = SYSTEM_FIELDS.find((name) => Object.hasOwn(given, name));
  if (field === undefined) return given;
  const { id, createdAt, updatedAt, createdBy, ...data } = given;
  if (!isRecordId(id))
    onDropped(`Runnel sets "${field}" on every record, so yours cannot be stored. Give it another name.`);
  return data;
}

function typeOf(value: Json): string {
  if (typeof value === "object") return Array.isArray(value) ? "list" : "JSON object";
  return typeof value === "bigint" ? "number" : typeof value;
}

/** Throws unless the data fits the collection's fields. `what` opens the message. */
export function assertValid(fields: CollectionField[], data: JsonObject, what: string): void {
  if (approximateBytes(data) > MAX_RECORD_BYTES)
    throw new ApiError(413, "TOO_LARGE", `${what} is larger than the limit of ${formatBytes(MAX_RECORD_BYTES)}.`);
  for (const { name, type, required } of fields) {
    const value = valueAt(data, [name]) ?? null;
    if (value === null && required) throw new ApiError(400, "BAD_REQUEST", `${what} needs the field "${name}".`);
    if (value !== null && type !== "json" && typeOf(value) !== type)
      throw new ApiError(400, "BAD_REQUEST", `${what} has a ${typeOf(value)} in "${name}", which must be a ${type}.`);
  }
}

export const namesInWords = (names: string[]): string => names.map((name) => `"${name}"`).join(" and ");
