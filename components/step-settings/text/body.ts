// A JSON body is either a value whose strings are templates, or text in which a placeholder outside quotes keeps its type.
// Only text can keep a number such as 10.50 as it was typed, so a body that holds one is text in every view.
import { findNodeAtLocation, parseTree, visit } from "jsonc-parser";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { isMarkupType, mediaTypeOf } from "@/lib/flow/media-type";
import { solePlaceholder } from "@/lib/flow/template";
import { isOtherText } from "@/lib/flow/template-body";
import { parseTemplate } from "@/lib/flow/template-syntax";
import { namedPairs, writePairs, type Pair } from "./pairs";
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

/** Text as JSON whose strings are templates, if it is an object or an array. */
function quotePlaceholders(body: string): string | undefined {
  let inQuotes = false;
  const pieces = parseTemplate(body).map((part) => {
    if (typeof part !== "string") return inQuotes ? escape(part.source) : stringifyJson(part.source);
    for (const [token] of part.matchAll(/\\.|"/gs)) if (token === '"') inQuotes = !inQuotes;
    return part;
  });
  const value = readValue(pieces.join(""));
  return typeof value === "object" && value !== null ? pieces.join("") : undefined;
}

/** A body as valid JSON whose strings are templates. */
export const bodyAsJson = (body: Json): string =>
  (typeof body === "string" ? quotePlaceholders(body) : undefined) ?? stringifyJson(body, 2);

export function bodyFromJson(json: string): Json {
  const value = parseJson(json);
  let [text, done, isRespelt] = ["", 0, false];
  visit(json, {
    onLiteralValue(literal: Json, offset, length) {
      const written = json.slice(offset, offset + length);
      if (typeof literal === "number") isRespelt ||= stringifyJson(parseJson(written)) !== written;
      text += json.slice(done, offset) + (typeof literal === "string" ? writeJson(literal, "") : written);
      done = offset + length;
    },
  });
  return isRespelt && typeof value === "object" ? text + json.slice(done) : value;
}

/** Text that is not a JSON object or array stays as it is. */
export const bodyAsValue = (body: Json): Json => bodyFromJson(bodyAsJson(body));

export const hasFields = (body: Json): boolean => isJsonObject(body) || bodyAsJson(body).trimStart().startsWith("{");

export function bodyAsFields(body: Json = {}): Pair[] {
  if (typeof body !== "string") return writePairs(body, true);
  const json = bodyAsJson(body);
  const tree = parseTree(json);
  return writePairs(parseJson(json), true).map((row) => {
    const node = tree && row.storedName !== undefined && findNodeAtLocation(tree, [row.storedName]);
    if (!node || node.type === "string") return row;
    return { ...row, text: json.slice(node.offset, node.offset + node.length).replace(/\s*\n\s*/g, "") };
  });
}

export function bodyFromFields(rows: readonly Pair[]): Json {
  const lines = namedPairs(rows).map(([name, { text }]) => {
    const value = readValue(text);
    return `\n  ${stringifyJson(name)}: ${typeof value === "string" ? stringifyJson(value) : text.trim()}`;
  });
  return bodyFromJson(`{${lines.join(",")}\n}`);
}

/** Each placeholder stands as a number of the same length, so that the fault's position is true. */
export function bodyFault(text: string): string | undefined {
  const parts = parseTemplate(text).map((part) => (typeof part === "string" ? part : "0".padEnd(part.source.length)));
  const fault = jsonFault(parts.join(""));
  return fault && `This is not valid JSON: ${fault}.`;
}

/** Says what the step's Content-Type header does to the body, where the body type does not show it. */
export function labelNote(text: string, { bodyType, headers }: JsonObject): string | undefined {
  const [, written] =
    Object.entries(isJsonObject(headers) ? headers : {}).find(([name]) => /^content-type$/i.test(name)) ?? [];
  const labelled = typeof written === "string" ? mediaTypeOf(written).essence : "";
  if ((bodyType !== "json" && bodyType !== "text") || !isOtherText(text, labelled)) return undefined;
  const escaping = isMarkupType(labelled) ? " Placeholders within text are escaped." : "";
  return `Sent as ${labelled}, as its Content-Type says.${escaping}`;
}
