import { printParseErrorCode, visit } from "jsonc-parser";
import { parse as parseLossless } from "lossless-json";
import type { Json } from "./json";
import { DEFAULT_SIZE_LIMITS } from "./limits";

/** Text that is not JSON (`syntax`) or is nested too deeply (`size`). Lines and columns count from 1. */
export class JsonTextError extends Error {
  readonly line: number;
  readonly column: number;

  constructor(
    readonly reason: "syntax" | "size",
    readonly problem: string,
    text: string,
    readonly offset: number,
  ) {
    const lines = text.slice(0, offset).split("\n");
    const column = (lines.at(-1)?.length ?? 0) + 1;
    super(`${problem} at line ${lines.length}, column ${column}`);
    this.line = lines.length;
    this.column = column;
  }
}

const [QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE, ZERO, NINE] = [
  34, 92, 91, 93, 123, 125, 48, 57,
];
const DIGITS_OF_LARGEST_SAFE_INTEGER = 16;

/** One pass over what lies outside strings: refuses deep nesting before any parser recurses, and spots long numbers. */
function scan(text: string, maxDepth: number): { hasLongNumber: boolean } {
  let depth = 0;
  let digits = 0;
  let hasLongNumber = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      if (++digits === DIGITS_OF_LARGEST_SAFE_INTEGER && text[at - digits] !== ".") hasLongNumber = true;
      continue;
    }
    digits = 0;
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === OPEN_BRACKET || code === OPEN_BRACE) {
      if (++depth > maxDepth) throw new JsonTextError("size", `Nested more than ${maxDepth} levels deep`, text, at);
    } else if (code === CLOSE_BRACKET || code === CLOSE_BRACE) depth--;
  }
  return { hasLongNumber };
}

// Reading and writing a bigint takes more than linear time. Python sets the same limit for the same reason.
const MAX_INTEGER_DIGITS = 4300;

function readNumber(digits: string, text: string): number | bigint {
  const number = Number(digits);
  if (Number.isSafeInteger(number) || !/^-?\d+$/.test(digits)) return number;
  if (digits.length <= MAX_INTEGER_DIGITS) return BigInt(digits);
  throw new JsonTextError("size", `An integer has more than ${MAX_INTEGER_DIGITS} digits`, text, text.indexOf(digits));
}

/** Engines word their errors differently and some give no position, so a second parser finds the place. */
function throwSyntaxError(text: string): never {
  visit(
    text,
    {
      onError(code, offset) {
        const words = printParseErrorCode(code).replace(/\B[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
        throw new JsonTextError("syntax", words, text, offset);
      },
    },
    { disallowComments: true },
  );
  throw new JsonTextError("syntax", "Invalid JSON", text, 0);
}

/** Like `JSON.parse`, but big integers keep their digits. Throws `JsonTextError`. */
export function parseJson(text: string, maxDepth = DEFAULT_SIZE_LIMITS.jsonDepth): Json {
  const { hasLongNumber } = scan(text, maxDepth);
  try {
    if (!hasLongNumber) return JSON.parse(text) as Json;
    return parseLossless(text, undefined, {
      parseNumber: (digits) => readNumber(digits, text),
      onDuplicateKey: ({ newValue }) => newValue,
    }) as Json;
  } catch (error) {
    if (error instanceof JsonTextError) throw error;
    return throwSyntaxError(text);
  }
}

/** The parsed value when the text is JSON, and otherwise the text itself. */
export function parseJsonOrText(text: string, maxDepth?: number): Json {
  try {
    return parseJson(text, maxDepth);
  } catch (error) {
    if (error instanceof JsonTextError && error.reason === "syntax") return text;
    throw error;
  }
}

/** Like `JSON.stringify`, but writes a `bigint` as its digits. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    // The mark is new each time, so no string in the value can imitate it.
    const mark = crypto.getRandomValues(new Uint32Array(4)).join("_");
    const text = JSON.stringify(
      value,
      (_key, item: unknown) => (typeof item === "bigint" ? `${mark}${item}` : item),
      indent,
    );
    return text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
  }
}

/** A value inside text: a string as it is, all else as compact JSON. */
export const jsonToText = (value: Json): string => (typeof value === "string" ? value : stringifyJson(value));
