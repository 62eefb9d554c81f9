// An operation's parameters and its body's fields, as the rows of one form.
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { parseTemplate, placeholdersIn } from "@/lib/flow/template-syntax";
import { mustBeGiven, propertiesOf, typesOf, type Operation, type Schema } from "@/lib/openapi/operation";
import { readValue, writeText } from "../text/values";
import type { Notation } from "../use-typed";

export interface ArgumentField {
  part: "params" | "body";
  name: string;
  required: boolean;
  /** Absent for a value that the operation does not describe. */
  schema?: Schema;
}

export const hasBodyFields = ({ body }: Operation): boolean =>
  body !== undefined && Object.keys(propertiesOf(body.schema)).length > 0;

/** Those that are required come first. */
export function fieldsOf(operation: Operation, params: JsonObject, body: JsonObject | undefined): ArgumentField[] {
  const whole = operation.body?.schema ?? {};
  const described: ArgumentField[] = [
    ...operation.parameters.map((one) => ({
      part: "params" as const,
      name: one.key,
      required: mustBeGiven(one),
      schema: one.schema,
    })),
    ...Object.entries(body ? propertiesOf(whole) : {}).map(([name, schema]) => ({
      part: "body" as const,
      ...{ name, schema, required: whole.required?.includes(name) ?? false },
    })),
  ];
  const others = (part: ArgumentField["part"], values: JsonObject = {}) =>
    Object.keys(values)
      .filter((name) => !described.some((field) => field.part === part && field.name === name))
      .map((name) => ({ part, name, required: false }));
  const optional = (part: ArgumentField["part"]) => described.filter((field) => !field.required && field.part === part);
  return [
    ...described.filter(({ required }) => required),
    ...optional("body"),
    ...optional("params"),
    ...others("params", params),
    ...others("body", body),
  ];
}

/** What of a step's values another operation also takes. */
export function carriedOver(operation: Operation, params: JsonObject, body: Json | undefined) {
  const fields = fieldsOf(operation, {}, {});
  function keep(part: ArgumentField["part"], values: JsonObject) {
    const kept = Object.entries(values).filter(([name]) =>
      fields.some((field) => field.part === part && field.name === name),
    );
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  }
  return { params: keep("params", params), body: isJsonObject(body) ? keep("body", body) : operation.body && body };
}

/** `issue_number` and `issueNumber` are both "Issue number". */
export function labelOf(name: string): string {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .replace(/[_-]+/g, " ")
    .trim()
    .toLowerCase();
  return (
    words
      .replace(/\b(id|url|html)(?=s?\b)/g, (word) => word.toUpperCase())
      .replace(/^./, (first) => first.toUpperCase()) || name
  );
}

export type Shape = "text" | "scalar" | "choice" | "list" | "object" | "json";

export function shapeOf(schema: Schema = {}): Shape {
  const types = typesOf(schema);
  const items = [schema, ...(schema.anyOf ?? [])].find((one) => one.items)?.items;
  if (schema.format === "binary" || items?.format === "binary") return "text";
  if (schema.enum || types.join() === "boolean") return "choice";
  if (types.includes("string")) return "text";
  if (types.includes("object")) return "object";
  if (types.includes("array"))
    return items && ["text", "scalar", "choice"].includes(shapeOf(items)) && typesOf(items).length > 0
      ? "list"
      : "json";
  return "scalar";
}

/** At the commas outside placeholders. */
function splitList(text: string): string[] {
  const marked = parseTemplate(text).map((part) =>
    typeof part === "string" ? part.replaceAll(",", "\0") : part.source,
  );
  return marked
    .join("")
    .split("\0")
    .map((item) => item.trim())
    .filter(Boolean);
}

function readScalar(schema: Schema, text: string): Json {
  if (typesOf(schema).includes("string")) return text;
  const value = readValue(text);
  if (typeof value !== "string" || typesOf(schema).length === 0 || text.includes("{{")) return value;
  throw new Error(`Write ${typesOf(schema).includes("boolean") ? "true, false" : "a number"} or a placeholder.`);
}

/** Text stays text, so an id keeps its zeros. A list has commas between its items, or is JSON, or is one placeholder. */
export function notationOf(schema: Schema = {}): Notation<string> {
  if (shapeOf(schema) !== "list")
    return { write: writeText, read: (text) => (text === "" ? undefined : readScalar(schema, text)) };
  const items = [schema, ...(schema.anyOf ?? [])].find((one) => one.items)?.items ?? {};
  const isWhole = (text: string) => placeholdersIn(text)[0]?.source === text;
  function read(text: string): Json | undefined {
    const value = readValue(text);
    if (Array.isArray(value)) return value;
    if (isWhole(text.trim())) return text.trim();
    return text.trim() ? splitList(text).map((item) => readScalar(items, item)) : undefined;
  }
  function write(value: Json | undefined): string {
    if (!Array.isArray(value)) return writeText(value);
    const plain = value.map(writeText).join(", ");
    const isClear =
      value.every((item) => typeof item !== "object") && !isWhole(plain) && splitList(plain).length === value.length;
    return isClear && value.length > 0 ? plain : writeText(value);
  }
  return { read, write };
}
