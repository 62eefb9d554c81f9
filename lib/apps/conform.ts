import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import type { Arguments } from "@/lib/openapi/arguments";
import type { Operation, Schema } from "@/lib/openapi/operation";
import type { App } from "./app";

/** A form or a query gives everything as text, and a sheet gives an id as a number. */
function conformValue(name: string, value: Json, { type, format, items }: Schema): Json {
  const refuse = (what: string) =>
    stepError("config", `"${name}" must be ${what}, and is ${jsonToText(value).slice(0, 60) || "empty"}.`);
  if (value === null || format === "binary") return value;
  if (type === "string") return jsonToText(value);
  if (type === "array") return items?.type && !Array.isArray(value) ? [value] : value;
  if (type === "object" && !isJsonObject(value)) throw refuse("an object");
  if (type !== "integer" && type !== "boolean") return value;
  const text = jsonToText(value).trim();
  if (type === "integer" ? !/^-?\d{1,15}$/.test(text) : !/^(true|false)$/.test(text))
    throw refuse(type === "integer" ? "a whole number" : "true or false");
  return JSON.parse(text.replace(/^(-?)0+(?=\d)/, "$1")) as Json;
}

function idIn({ name, idInLink }: App, key: string, value: Json): Json {
  if (!idInLink || !key.endsWith("Id") || typeof value !== "string" || !/^\s*https:\/\//.test(value)) return value;
  const id = idInLink.exec(value.trim())?.[1];
  if (id === undefined) throw stepError("config", `"${key}" is a link with no id of ${name}'s in it.`);
  return id;
}

/** An app's arguments with the types and defaults that its document gives them. Their names have been checked. */
export function conform(
  app: App,
  { parameters, body }: Operation,
  given: Arguments,
): Arguments & { body?: JsonObject } {
  const params = parameters.flatMap(({ key, schema, required }) => {
    const value = given.params[key] ?? (required ? schema.default : undefined) ?? null;
    return value === null ? [] : [[key, conformValue(key, idIn(app, key, value), schema)]];
  });
  if (!body) return { params: Object.fromEntries(params) };
  const fields = conformValue("body", given.body ?? {}, body.schema) as JsonObject;
  const typed = Object.entries(fields).map(([name, value]) => [
    name,
    conformValue(name, value, body.schema.properties?.[name] ?? {}),
  ]);
  return { params: Object.fromEntries(params), body: Object.fromEntries(typed) };
}
