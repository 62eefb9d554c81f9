import { isJsonObject, type Json, type JsonObject, type Path } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { originOf, stringifyJson } from "@/lib/flow/json-text";
import type { ScriptJob } from "@/lib/script/job";
import type { Reads } from "./sandbox";

/** The fields of an object that are read, each with what is read of it. `true` is all of a value. */
type Wanted = Map<string, Wanted | true>;

/** Gives what to write in place of the JSON text of a whole value. */
export type Refer = (text: string) => string;

/** Values never change, so a large one that many steps or passes read is written once, and let go with the value. */
const largeTexts = new WeakMap<object, string>();
const LARGE_TEXT_LENGTH = 4096;
const SMALL_TEXT_LENGTH = 100;
/** Sending a few small fields that nobody reads costs less than writing the rest anew. */
const MAX_UNREAD_FIELDS = 8;

const HUGE_BYTES = 256 * 1024;
const FEW_FIELDS = 100;

/** While someone types, a script reads a value and then its fields by turns. Written by field, it is written once. */
const isWorthSplitting = (value: Json): value is JsonObject =>
  isJsonObject(value) &&
  !largeTexts.has(value) &&
  approximateBytes(value) >= HUGE_BYTES &&
  Object.keys(value).length <= FEW_FIELDS;

const allFieldsOf = (object: JsonObject): Wanted => new Map(Object.keys(object).map((key) => [key, true]));

function writeWhole(value: Json): string {
  if (typeof value !== "object" || value === null) return stringifyJson(value);
  const known = largeTexts.get(value);
  if (known) return known;
  const text = stringifyJson(value);
  if (text.length >= LARGE_TEXT_LENGTH) largeTexts.set(value, text);
  return text;
}

const isSmall = (value: Json | undefined) =>
  typeof value === "string" ? value.length < SMALL_TEXT_LENGTH : typeof value !== "object" || value === null;

function isMostlyRead(value: JsonObject, wanted: Wanted): boolean {
  let unread = 0;
  for (const key in value)
    if (wanted.get(key) !== true && (!isSmall(value[key]) || ++unread > MAX_UNREAD_FIELDS)) return false;
  return true;
}

const isNearlyAll = (value: Json, wanted: Wanted | true) =>
  wanted === true || !isJsonObject(value) || (wanted.size > 0 && isMostlyRead(value, wanted));

function write(value: Json, wanted: Wanted | true, usesOrigins: boolean, refer: Refer): string {
  const origin = usesOrigins ? originOf(value) : undefined;
  if (origin && isNearlyAll(value, wanted)) return refer(origin.text);
  if (wanted === true && isWorthSplitting(value)) return write(value, allFieldsOf(value), false, refer);
  if (wanted === true || !isJsonObject(value)) return refer(writeWhole(value));
  let fields = "";
  for (const [key, inner] of wanted) {
    const field = Object.hasOwn(value, key) ? value[key] : undefined;
    if (field !== undefined)
      fields += `${fields && ","}${JSON.stringify(key)}:${write(field, inner, usesOrigins, refer)}`;
  }
  return `{${fields}}`;
}

function want(root: Wanted, path: Path): void {
  // A key such as `hasOwnProperty` may name a method, which can read all of its object.
  const method = path.findIndex((key, at) => at > 0 && key in Object.prototype);
  const keys = (method === -1 ? path : path.slice(0, method)).map(String);
  let node = root;
  for (const [at, key] of keys.entries()) {
    if (at === keys.length - 1) return void node.set(key, true);
    const inner = node.get(key) ?? new Map();
    if (inner === true) return;
    node.set(key, inner);
    node = inner;
  }
}

/** A job's names as JSON text, without what the script cannot read. Only plain objects lose fields. */
export function narrowNames(
  job: Pick<ScriptJob, "source" | "names" | "spread" | "features">,
  reads: Reads,
  refer: Refer = (text) => text,
): string {
  const { names, spread, features } = job;
  const usesOrigins = job.source.language !== "python";
  if (reads === "all") return write(names, allFieldsOf(names), usesOrigins, refer);
  const wanted: Wanted = new Map(spread === undefined ? [] : [[spread, new Map()]]);
  for (const path of reads) {
    const name = String(path[0]);
    if (!Object.hasOwn(names, name)) {
      if (spread !== undefined) want(wanted, [spread, ...path]);
    } else if (name === "context" && features.context && !hasField(names.context, path[1])) {
      // The guest adds methods to `context`, and they read its other fields.
      want(wanted, [name]);
    } else want(wanted, path);
  }
  return write(names, wanted, usesOrigins, refer);
}

const hasField = (value: Json | undefined, key: Path[number] | undefined): value is JsonObject =>
  key !== undefined && isJsonObject(value) && Object.hasOwn(value, key);
