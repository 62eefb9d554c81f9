import { cutAt } from "@/lib/flow/cut-text";
import type { Json } from "@/lib/flow/json";
import type { Shape } from "./shape";

export type JsonKind = "null" | "boolean" | "number" | "bigint" | "string" | "array" | "object";

const kindOf = (value: Json): JsonKind =>
  value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonKind);

export const kindsOf = (shape: Shape): JsonKind[] => [...new Set(shape.samples.map(kindOf))];

export type Dialect = "json" | "python";

const PYTHON_TYPES: Record<JsonKind, string> = {
  null: "None",
  boolean: "bool",
  number: "int",
  bigint: "int",
  string: "str",
  array: "list",
  object: "dict",
};

const pythonType = (value: Json): string =>
  typeof value === "number" && !Number.isInteger(value) ? "float" : PYTHON_TYPES[kindOf(value)];

/** Such as `string | null`, or `str | None`. Empty when nothing is known. */
export function typeText(shape: Shape, dialect: Dialect = "json"): string {
  const names = new Set(shape.samples.map(dialect === "python" ? pythonType : kindOf));
  if (names.has("float")) names.delete("int");
  return [...names].join(" | ");
}

const PYTHON_WORDS: Record<string, string> = { null: "None", true: "True", false: "False" };

const percent = (count: number, all: number) => `${Math.floor((100 * count) / all) || "<1"}%`;

/** Such as `6% absent, <1% null`. Empty where real inputs always have a value, or there are none. */
export function gapsText({ real }: Shape, dialect: Dialect = "json"): string {
  if (!real) return "";
  const { samples, among = samples.length } = real;
  const counts = [
    ["absent", among - samples.length],
    [dialect === "python" ? "None" : "null", samples.filter((value) => value === null).length],
  ] as const;
  const gaps = counts.flatMap(([word, count]) => (count > 0 ? `${percent(count, among)} ${word}` : []));
  return gaps.join(", ");
}

function* pieces(value: Json, dialect: Dialect, room: number): Generator<string> {
  if (typeof value === "string") return yield JSON.stringify(value.slice(0, room));
  if (typeof value !== "object" || value === null)
    return yield (dialect === "python" && PYTHON_WORDS[String(value)]) || String(value);
  const isArray = Array.isArray(value);
  yield isArray ? "[" : "{";
  let separator = "";
  for (const key of isArray ? value.keys() : Object.keys(value)) {
    yield isArray ? separator : `${separator}${JSON.stringify(String(key).slice(0, room))}: `;
    yield* pieces((value as Record<string, Json>)[key] as Json, dialect, room);
    separator = ", ";
  }
  yield isArray ? "]" : "}";
}

/** A value on one line, cut at `room` characters. Only what is shown is visited. */
export function shortText(value: Json, room: number, dialect: Dialect = "json"): string {
  let text = "";
  for (const piece of pieces(value, dialect, room)) {
    text += piece;
    if (text.length > room) return cutAt(text, room - 1);
  }
  return text;
}

/** The most telling sample: `null` only when there is no other. */
export function sampleText({ samples }: Shape, room: number, dialect: Dialect = "json"): string {
  const sample = samples.find((value) => value !== null) ?? samples[0];
  return sample === undefined ? "" : shortText(sample, room, dialect);
}
