// A value in the style that the document gives its parameter. A value never adds a segment, a parameter or a header.
import { isJsonObject, type Json } from "@/lib/flow/json";
import { jsonToText, stringifyOutgoing } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import { percentEncode } from "@/lib/flow/template-http";
import type { Encoding, Parameter } from "./operation";

type Encode = (value: Json) => string;

const SEPARATORS: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

const present = (items: readonly Json[]) => items.filter((item) => item !== null);
const fieldsOf = (value: Json) =>
  isJsonObject(value) ? Object.entries(value).filter(([, field]) => field !== null) : undefined;

/** A list's items, or an object's names and values in turn. */
function joined(name: string, value: Json, style: string, encode: Encode): string {
  if (style === "json") return encode(stringifyOutgoing(value));
  if (typeof value !== "object") return encode(value);
  const items = fieldsOf(value)?.flat() ?? present(value as Json[]);
  const separator = SEPARATORS[style];
  const written = separator ? encode(separator) : ",";
  if (items.some((item) => encode(item).includes(written)))
    throw stepError(
      "config",
      `An item of "${name}" holds ${JSON.stringify(separator ?? ",")}, which separates its items.`,
    );
  return items.map(encode).join(written);
}

function bracketed(name: string, value: Json): [string, Json][] {
  if (value === null) return [];
  if (typeof value !== "object") return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (/[[\]]/.test(key))
      throw stepError("config", `The field ${JSON.stringify(key)} of "${name}" has a bracket in its name.`);
    return bracketed(`${name}[${key}]`, inner);
  });
}

/** For a query, a form or cookies. Names and values are both encoded. */
export function pairsOf(name: string, value: Json, { style, explode }: Encoding, encode: Encode = percentEncode) {
  const write = (pairs: [string, Json][]) => pairs.map(([key, item]): [string, string] => [encode(key), encode(item)]);
  if (style === "deepObject") return write(bracketed(name, value));
  if (value === null || (Array.isArray(value) && value.length === 0 && style !== "json")) return [];
  if (!explode || style === "json" || typeof value !== "object")
    return [[encode(name), joined(name, value, style, encode)] as [string, string]];
  return write(fieldsOf(value) ?? present(value as Json[]).map((item) => [name, item]));
}

export const joinPairs = (pairs: [string, string][], separator = "&"): string =>
  pairs.map((pair) => pair.join("=")).join(separator);

function inLine({ name, style, explode }: Parameter, value: Json, encode: Encode, separator: string): string {
  if (!explode || typeof value !== "object" || style === "json") return joined(name, value, style, encode);
  const fields = fieldsOf(value)?.map(([key, field]) => `${encode(key)}=${encode(field)}`);
  return (fields ?? present(value as Json[]).map(encode)).join(separator);
}

export function inPath(parameter: Parameter, value: Json): string {
  const { key, name, style, keepsSlashes } = parameter;
  if (style === "matrix") return `;${joinPairs(pairsOf(name, value, parameter), ";")}`;
  const text = inLine(parameter, value, percentEncode, style === "label" ? "." : ",");
  // Without its id, the address of one record is that of the whole list.
  if (!text.replaceAll("%20", ""))
    throw stepError("config", `"${key}" is empty, so the request would go somewhere else.`);
  const whole = `${style === "label" ? "." : ""}${keepsSlashes ? text.replaceAll("%2F", "/") : text}`;
  if (whole.split("/").some((segment) => segment === "." || segment === ".."))
    throw stepError(
      "config",
      `"${key}" is ${JSON.stringify(jsonToText(value))}, which cannot be part of a URL's path.`,
    );
  return whole;
}

export function inHeader(parameter: Parameter, value: Json): string {
  const text = inLine(parameter, value, jsonToText, ",");
  if (/[^\t\x20-\x7e\x80-\xff]/.test(text))
    throw stepError(
      "config",
      `"${parameter.key}" holds a line break, or another character that a header cannot carry.`,
    );
  return text;
}
