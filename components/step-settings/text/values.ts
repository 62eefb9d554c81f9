// How values are written in one-line fields.
import type { Json } from "@/lib/flow/json";
import { jsonToText, parseJson, parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";

export const writeText = (value: Json | undefined): string => (value === undefined ? "" : jsonToText(value));

/** A comma is refused, since it marks thousands for some people and decimals for others. */
export function readNumber(text: string): number | bigint | undefined {
  const digits = text.trim();
  if (digits === "") return undefined;
  const number = Number(digits);
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) || !Number.isFinite(number))
    throw new Error("Write a number with no unit or separator, such as 1500 or 2.5.");
  return /^[+-]?\d+$/.test(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
}

/** What is JSON has JSON's type, and all else is text. */
export function readValue(text: string): Json {
  try {
    const value = parseJsonOrText(text);
    // Such as the hash 12e999, which JSON would read as a number and write as null.
    return typeof value === "number" && !Number.isFinite(value) ? text : value;
  } catch {
    return text;
  }
}

/** Text is quoted only where it would otherwise be read as something else, or lose a line break. */
export const writeValue = (value: Json): string =>
  typeof value === "string" && readValue(value) === value && !/[\r\n]/.test(value) ? value : stringifyJson(value);

export const typeName = (value: Json): string => {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return { string: "text", bigint: "number" }[typeof value as string] ?? typeof value;
};

/** What is wrong with text that opens like a JSON object or array. */
export function jsonFault(text: string): string | undefined {
  if (!/^\s*(\[|\{(?!\{))/.test(text)) return undefined;
  try {
    parseJson(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** A warning for text that was probably meant as JSON. */
export function keptAsText(text: string): string | undefined {
  const fault = /^\s*(\{\s*["'\w]+\s*:|\[\s*["'{\d])/.test(text) && jsonFault(text);
  return fault ? `This is kept as text, since it is not JSON: ${fault}.` : undefined;
}
