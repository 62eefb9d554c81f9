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

const [QUOTE, BACKSLASH, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [34, 92, 91, 93, 123, 125];
const [SPACE, MINUS, ZERO, NINE, CAPITAL_E, SMALL_E] = [32, 45, 48, 57, 69, 101];
const DIGITS_OF_LARGEST_SAFE_INTEGER = 16;
const NEGATIVE_ZERO = /-0(?!\.0*[1-9])/y;

/** One pass over what lies outside strings: refuses deep nesting before any parser recurses, and spots odd numbers. */
function scan(text: string, maxDepth: number) {
  const { length } = text;
  let depth = 0;
  let deepest = 0;
  let digits = 0;
  let spaces = 0;
  let hasLongNumber = false;
  // Such as 1e999 and -0, which are read as one value and written as another.
  let hasOddNumber = false;
  for (let at = 0; at < length; at++) {
    let code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      if (++digits === DIGITS_OF_LARGEST_SAFE_INTEGER && text[at - digits] !== ".") hasLongNumber = true;
      continue;
    }
    if (code === QUOTE) {
      while (++at < length && (code = text.charCodeAt(at)) !== QUOTE) if (code === BACKSLASH) at++;
    } else if (code === OPEN_BRACKET || code === OPEN_BRACE) {
      if (++depth > maxDepth) throw new JsonTextError("size", `Nested more than ${maxDepth} levels deep`, text, at);
      if (depth > deepest) deepest = depth;
    } else if (code === CLOSE_BRACKET || code === CLOSE_BRACE) depth--;
    else if (code <= SPACE) spaces++;
    else if (code === MINUS) {
      NEGATIVE_ZERO.lastIndex = at;
      hasOddNumber ||= NEGATIVE_ZERO.test(text);
    } else if (digits > 0 && (code === SMALL_E || code === CAPITAL_E)) hasOddNumber = true;
    digits = 0;
  }
  return { hasLongNumber, deepest, isPlain: !hasLongNumber && !hasOddNumber && spaces < length / 4 };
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

function parseScanned(text: string, { hasLongNumber }: { hasLongNumber: boolean }): Json {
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

/** Like `JSON.parse`, but big integers keep their digits. Throws `JsonTextError`. */
export const parseJson = (text: string, maxDepth = DEFAULT_SIZE_LIMITS.jsonDepth): Json =>
  parseScanned(text, scan(text, maxDepth));

const origins = new WeakMap<object, { text: string; depth: number }>();
const KEEP_FROM_LENGTH = 512;

/** As `parseJson`, for a value that will never be changed. Its text is kept, so that it need not be written again. */
export function parseRunValue(text: string, maxDepth = DEFAULT_SIZE_LIMITS.jsonDepth): Json {
  const found = scan(text, maxDepth);
  const value = parseScanned(text, found);
  if (found.isPlain && text.length >= KEEP_FROM_LENGTH && typeof value === "object" && value !== null)
    origins.set(value, { text, depth: found.deepest });
  return value;
}

/** The text that `parseRunValue` kept. JavaScript reads it as it would `stringifyJson`'s. Python might not: 1.0 is not 1 there. */
export const originOf = (value: Json) => (typeof value === "object" && value !== null ? origins.get(value) : undefined);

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
