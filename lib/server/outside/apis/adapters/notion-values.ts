// Between plain values and Notion's properties.
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";

/** By name. */
export type Properties = Record<string, JsonObject & { type: string }>;

/** Notion takes 2,000 characters in one piece. */
export const richText = (text: string) => (text.match(/[^]{1,1000}/gu) ?? []).map((content) => ({ text: { content } }));

function written(name: string, type: string, value: Json): Json {
  const isEmpty = value === null || value === "";
  const text = jsonToText(value ?? "");
  const each = (field: string) => (isEmpty ? [] : [value].flat()).map((one) => ({ [field]: jsonToText(one) }));
  const refuse = (what: string) =>
    stepError("config", `The property "${name}" takes ${what}, and was given ${text.slice(0, 60)}.`);
  switch (type) {
    case "title":
    case "rich_text":
      return richText(text);
    case "multi_select":
      return each("name");
    case "people":
    case "relation":
      return each("id");
    case "files":
      return each("url").map(({ url = "" }) => ({ name: url.slice(-100), external: { url } }));
    case "checkbox":
      if (isEmpty || /^(true|false)$/i.test(text)) return /^t/i.test(text);
      throw refuse("true or false");
    case "number":
      if (isEmpty || /^\s*-?\d+(\.\d+)?(e[+-]?\d+)?\s*$/.test(text)) return isEmpty ? null : Number(text);
      throw refuse("a number");
    case "select":
    case "status":
      return isEmpty ? null : { name: text };
    case "date":
      return isEmpty ? null : isJsonObject(value) ? value : { start: text };
    case "url":
    case "email":
    case "phone_number":
      return isEmpty ? null : text;
    default:
      throw stepError("config", `The property "${name}" is of the type ${type}, which cannot be given a plain value.`);
  }
}

/** A value that is already in Notion's own form stays so. */
export function toProperties(values: JsonObject, known: Properties): JsonObject {
  const entries = Object.entries(values).map(([name, value]) => {
    const { type } = (Object.hasOwn(known, name) && known[name]) || {};
    if (!type) throw stepError("config", `There is no property "${name}". There are ${Object.keys(known).join(", ")}.`);
    return [name, isJsonObject(value) && type in value ? value : { [type]: written(name, type, value) }];
  });
  return Object.fromEntries(entries);
}

export function plainValue(property: JsonObject): Json {
  const type = String(property.type);
  const value = property[type] ?? null;
  const each = (read: (item: JsonObject) => Json | undefined) =>
    (value as JsonObject[]).map((item) => read(item) ?? null);
  if (typeof value !== "object" || value === null) return value;
  switch (type) {
    case "title":
    case "rich_text":
      return each((piece) => piece.plain_text).join("");
    case "select":
    case "status":
      return valueAt(value, ["name"]) ?? null;
    case "multi_select":
      return each((option) => option.name);
    case "people":
    case "relation":
      // A page lists only the first of many, and those must not pass for all.
      return property.has_more ? property : each((one) => one.id);
    case "files":
      return each((file) => valueAt(file, [String(file.type), "url"]));
    case "date":
      return valueAt(value, ["end"]) ? value : (valueAt(value, ["start"]) ?? null);
    case "formula":
    case "rollup":
      return plainValue(value as JsonObject);
    case "array":
      return each(plainValue);
    default:
      return value;
  }
}
