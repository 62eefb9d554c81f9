// A JSON body is either a value whose strings are templates, or text in which a placeholder outside quotes keeps its type.
import { isJsonObject, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { solePlaceholder } from "@/lib/flow/template";
import { parseTemplate } from "@/lib/flow/template-syntax";
import { jsonFault, readValue } from "./values";

const escape = (text: string) => stringifyJson(text).slice(1, -1);

function writeJson(value: Json, indent: string): string {
  if (typeof value === "string") {
    const parts = parseTemplate(value).map((part) => (typeof part === "string" ? escape(part) : part.source));
    return solePlaceholder(value) ? value : `"${parts.join("")}"`;
  }
  if (typeof value !== "object" || value === null) return stringifyJson(value);
  const [open, close] = isJsonObject(value) ? "{}" : "[]";
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(
    ([key, item]) => `\n${inner}${open === "{" ? `${stringifyJson(key)}: ` : ""}${writeJson(item, inner)}`,
  );
  return `${open}${lines.join(",")}${lines.length > 0 ? `\n${indent}` : ""}${close}`;
}

export const bodyAsText = (body: Json): string => (typeof body === "string" ? body : writeJson(body, ""));

/** Text that is not a JSON object or array stays as it is. */
export function bodyAsValue(body: Json): Json {
  if (typeof body !== "string") return body;
  let inQuotes = false;
  const pieces = parseTemplate(body).map((part) => {
    if (typeof part !== "string") return inQuotes ? escape(part.source) : stringifyJson(part.source);
    for (const [token] of part.matchAll(/\\.|"/gs)) if (token === '"') inQuotes = !inQuotes;
    return part;
  });
  const value = readValue(pieces.join(""));
  return typeof value === "object" && value !== null ? value : body;
}

/** Each placeholder stands as a number of the same length, so that the fault's position is true. */
export function bodyFault(text: string): string | undefined {
  const parts = parseTemplate(text).map((part) => (typeof part === "string" ? part : "0".padEnd(part.source.length)));
  const fault = jsonFault(parts.join(""));
  return fault && `This is not valid JSON: ${fault}.`;
}
