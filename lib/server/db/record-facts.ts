// The two databases compare JSON values differently, and neither exactly. So beside its data a record stores "facts":
// each field's value as text that sorts as the value does. A filter compares only those, alike on both databases.
import { createHash } from "node:crypto";
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";

/** Longer text keeps its place in the order only this far. A hash of the rest keeps equality exact. */
export const ORDERED_LENGTH = 200;
/** More than the digits of any number, so that exponents stay positive and of one width. */
const EXPONENT_BIAS = 15_000;

/** The first letter of each type's facts. */
export const TYPE_LETTERS = { string: "s", number: "n", boolean: "b", json: "j" };

const digest = (text: string) => createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 32);
export const toHex = (text: string): string => Buffer.from(text).toString("hex");

function numberFact(value: number | bigint): string {
  if (Number(value) === 0) return "1";
  const size = value < 0 ? -value : value;
  const [written = "", power = written.length - 1] = (
    typeof size === "bigint" ? `${size}` : size.toExponential()
  ).split("e");
  const digits = written.replace(".", "").replace(/(?<!0)0+$/, "");
  if (value > 0) return `2${EXPONENT_BIAS + Number(power)}${digits}`;
  // Below zero the order is reversed, and a shorter run of digits comes later.
  return `0${EXPONENT_BIAS - Number(power)}${digits.replace(/\d/g, (digit) => `${9 - Number(digit)}`)}~`;
}

/** The order of an object's keys does not count. */
function canonical(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(factOf(value));
  const pairs = Object.entries(value).map(([key, item]) => JSON.stringify(key) + canonical(item));
  return `{${pairs.sort().join()}}`;
}

/** Its first letter is the value's type. A missing field and `null` both have the empty fact. */
export function factOf(value: Json | undefined): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return `b${Number(value)}`;
  if (typeof value === "object") return `j${digest(canonical(value))}`;
  const whole = typeof value === "string" ? `s${value}` : `n${numberFact(value)}`;
  // PostgreSQL takes neither a NUL nor half of a surrogate pair.
  const head = whole
    .slice(0, ORDERED_LENGTH)
    .replaceAll("\0", "\x01")
    .replace(/\p{Surrogate}/gu, "\ufffd");
  return head === whole ? head : head + digest(whole);
}

/** A field's name in `facts`. It is safe inside SQL, and means nothing to either database's JSON paths. */
export const factName = (field: string): string => `f${toHex(field)}`;

export const factsOf = (data: JsonObject): string =>
  JSON.stringify(Object.fromEntries(Object.entries(data).map(([field, value]) => [factName(field), factOf(value)])));

/**
 * The indexed column, from the facts of the unique fields. It is hex, which every collation sorts alike, and it opens
 * with the first of them, so that the index also finds ranges of that field.
 */
export const keyOfFacts = ([first = "", ...rest]: string[]): string =>
  `${toHex(first)}00${rest.length > 0 ? digest(rest.join("\0")) : ""}`;

/** A record that lacks a unique field clashes with no other. */
export function keyOf(unique: string[], data: JsonObject, id: string): string {
  const facts = unique.map((field) => factOf(valueAt(data, [field])));
  return keyOfFacts(facts) + (facts.length === 0 || facts.includes("") ? id.replaceAll("-", "") : "");
}
