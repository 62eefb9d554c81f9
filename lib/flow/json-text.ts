import { printParseErrorCode, visit } from "jsonc-parser";
import type { Json } from "./json";
import { Char } from "./json-chars";
import { keepFloats, parseMarked, replaceBigIntegers, unmark } from "./json-integers";
import { DEFAULT_SIZE_LIMITS } from "./limits";

/** Text that is not JSON (`syntax`) or is past a limit (`size`). Lines and columns count from 1. */
export class JsonTextError extends Error {
  readonly line: number;
  readonly column: number;

  constructor(
    readonly reason: "syntax" | "size",
    readonly problem: string,
    text: string,
    readonly offset: number,
  ) {
    let [line, lineStart] = [1, 0];
    for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", lineStart)) {
      line++;
      lineStart = at + 1;
    }
    const column = offset - lineStart + 1;
    super(`${problem} at line ${line}, column ${column}`);
    this.line = line;
    this.column = column;
  }
}

export const DIGITS_OF_LARGEST_SAFE_INTEGER = 16;
const NEGATIVE_ZERO = /-0(?!\.0*[1-9])/y;

const tooMany = (maxValues: number, text: string, at: number) =>
  new JsonTextError("size", `More than ${maxValues.toLocaleString("en")} values`, text, at);

/** Where the string that opens here closes, or else the text's length. */
export function endOfString(text: string, opensAt: number): number {
  for (let at = opensAt; (at = text.indexOf('"', at + 1)) !== -1;) {
    let before = at - 1;
    while (text.charCodeAt(before) === Char.Backslash) before--;
    if ((at - before) % 2) return at;
  }
  return text.length;
}

/**
 * One pass over what lies outside strings: refuses what is past a limit before any parser builds it, and spots odd
 * numbers. Values are counted by the comma or bracket before them, so an empty list or object counts as holding one.
 */
export function scan(text: string, maxDepth: number, maxValues = Infinity) {
  const { length } = text;
  let depth = 0;
  let deepest = 0;
  let values = 0;
  let digits = 0;
  let spaces = 0;
  let hasLongNumber = false;
  // Such as 1e999 and -0, which are read as one value and written as another.
  let hasOddNumber = false;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= Char.Zero && code <= Char.Nine) {
      if (++digits === DIGITS_OF_LARGEST_SAFE_INTEGER && text[at - digits] !== ".") hasLongNumber = true;
      continue;
    }
    if (code === Char.Quote) {
      at = endOfString(text, at);
    } else if (code === Char.OpenBracket || code === Char.OpenBrace) {
      if (++depth > maxDepth) throw new JsonTextError("size", `Nested more than ${maxDepth} levels deep`, text, at);
      if (depth > deepest) deepest = depth;
      if (++values > maxValues) throw tooMany(maxValues, text, at);
    } else if (code === Char.Comma) {
      if (++values > maxValues) throw tooMany(maxValues, text, at);
    } else if (code === Char.CloseBracket || code === Char.CloseBrace) depth--;
    else if (code <= Char.Space) spaces++;
    else if (code === Char.Minus) {
      NEGATIVE_ZERO.lastIndex = at;
      hasOddNumber ||= NEGATIVE_ZERO.test(text);
    } else if (digits > 0 && (code === Char.SmallE || code === Char.CapitalE)) hasOddNumber = true;
    digits = 0;
  }
  return { hasLongNumber, deepest, values, isPlain: !hasLongNumber && !hasOddNumber && spaces < length / 4 };
}

type Scanned = ReturnType<typeof scan>;

// Reading and writing a bigint takes more than linear time. Python sets the same limit for the same reason.
const MAX_INTEGER_DIGITS = 4300;

/** New each time, so that no string in the data can imitate it. */
export const newMark = () => `${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}:`;

function parseWithBigIntegers(text: string): unknown {
  const mark = newMark();
  const json = replaceBigIntegers(text, (digits, offset) => {
    if (digits.length <= MAX_INTEGER_DIGITS) return `"${mark}${digits}"`;
    throw new JsonTextError("size", `An integer has more than ${MAX_INTEGER_DIGITS} digits`, text, offset);
  });
  return parseMarked({ json, mark: json.length > text.length ? mark : "" });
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

export function parseScanned(text: string, { hasLongNumber }: Scanned): Json {
  try {
    return (hasLongNumber ? parseWithBigIntegers(text) : JSON.parse(text)) as Json;
  } catch (error) {
    if (error instanceof JsonTextError) throw error;
    return throwSyntaxError(text);
  }
}

/** Like `JSON.parse`, but big integers keep their digits. Throws `JsonTextError`. */
export const parseJson = (text: string, maxDepth = DEFAULT_SIZE_LIMITS.jsonDepth, maxValues?: number): Json =>
  parseScanned(text, scan(text, maxDepth, maxValues));

const origins = new WeakMap<object, { text: string; depth: number; values: number }>();
const KEEP_FROM_LENGTH = 512;

/** For a value that will never be changed. Its text is kept, so that it need not be written again. */
export function keepOrigin(value: Json, text: string, { isPlain, deepest, values }: Scanned): Json {
  if (isPlain && text.length >= KEEP_FROM_LENGTH && typeof value === "object" && value !== null)
    origins.set(value, { text, depth: deepest, values });
  return value;
}

/** The text that `keepOrigin` kept. JavaScript reads it as it would `stringifyJson`'s. Python might not: 1.0 is not 1 there. */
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

function write(value: unknown, indent: number | undefined, adjust: (json: string) => string): string {
  let json: string;
  try {
    json = JSON.stringify(value, undefined, indent);
  } catch {
    const mark = newMark();
    json = JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? `${mark}${item}` : item), indent);
    return unmark(adjust(json), mark);
  }
  return json && adjust(json);
}

/** Like `JSON.stringify`, but `parseJson` gives the same value back: a `bigint` is its digits, and a large float is not. */
export const stringifyJson = (value: unknown, indent?: number): string => write(value, indent, keepFloats);

/** For other programs, many of which refuse an exponent where they expect an integer, such as a time in nanoseconds. */
export const stringifyOutgoing = (value: Json, indent?: number): string => write(value, indent, (json) => json);

/** A value inside text: a string as it is, all else as compact JSON. */
export const jsonToText = (value: Json): string => (typeof value === "string" ? value : stringifyOutgoing(value));
