// A large value often only passes through the server, from a request or a script to the next script and the database.
// So its text is checked, and each large field of it is parsed when something first reads it.
import type { Json, JsonObject } from "./json";
import { Char } from "./json-chars";
import { DIGITS_OF_LARGEST_SAFE_INTEGER, endOfString, keepOrigin } from "./json-text";
import { lazy } from "./lazy";

/** Shorter text is parsed at once. */
export const DEFERRED_FROM_LENGTH = 32_768;
const MAX_FIELDS = 100;

const CONTROL = /[^ -\uffff]/;
const LOOK_AHEAD = 4096;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

// Most large bodies are lists of rows. A pattern checks a row three times as fast as a loop over its characters.
const MAX_ROW_WIDTH = 100;
const PLAIN_STRING = String.raw`"[^"\\\0-\x1f]*"`;
const PLAIN_NUMBER = String.raw`(?:-?[1-9]\d{0,${DIGITS_OF_LARGEST_SAFE_INTEGER - 2}}|0)(?:\.\d+)?`;
const PLAIN_MEMBER = `${PLAIN_STRING}:(?:${PLAIN_STRING}|${PLAIN_NUMBER}|true|false|null)`;
const rowPatterns: RegExp[] = [];

enum Next {
  Value,
  Key,
  Colon,
  /** A comma, or the end of what is open. */
  Mark,
}

interface Field {
  name: string;
  start: number;
  end: number;
}

const isDigit = (code: number) => code >= Char.Zero && code <= Char.Nine;
const isSpace = (code: number) =>
  code === Char.Space || code === Char.Newline || code === Char.Return || code === Char.Tab;

function hasValidEscapes(text: string): boolean {
  for (let at = text.indexOf("\\"); at !== -1; at = text.indexOf("\\", ESCAPE.lastIndex)) {
    ESCAPE.lastIndex = at;
    if (!ESCAPE.test(text)) return false;
  }
  return true;
}

/** Gives `to` if there is none before it. */
function nextControl(text: string, from: number, to: number): number {
  const found = text.slice(from, to).search(CONTROL);
  return found === -1 ? to : from + found;
}

/** Where the word or number that starts here ends. It gives 0 for one that is not valid, or would be written otherwise. */
function endOfScalar(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first > Char.Nine) {
    const word = first === Char.SmallT ? "true" : first === Char.SmallF ? "false" : "null";
    return text.startsWith(word, start) ? start + word.length : 0;
  }
  const from = first === Char.Minus ? start + 1 : start;
  let end = from;
  while (isDigit(text.charCodeAt(end))) end++;
  const hasZeroFirst = text.charCodeAt(from) === Char.Zero;
  if (end === from || end - from >= (hasZeroFirst ? 2 : DIGITS_OF_LARGEST_SAFE_INTEGER)) return 0;
  if (text.charCodeAt(end) === Char.Dot) {
    if (!isDigit(text.charCodeAt(++end))) return 0;
    while (isDigit(text.charCodeAt(end))) end++;
  }
  return from > start && hasZeroFirst && Number(text.slice(start, end)) === 0 ? 0 : end;
}

/** Where the object that starts here ends, if it has this many members, and no nesting, escape or space. Otherwise 0. */
function endOfRow(text: string, start: number, width: number): number {
  if (width === 0 || width > MAX_ROW_WIDTH) return 0;
  const row = (rowPatterns[width] ??= new RegExp(`\\{${PLAIN_MEMBER}(?:,${PLAIN_MEMBER}){${width - 1}}\\}`, "y"));
  row.lastIndex = start;
  return row.test(text) ? row.lastIndex : 0;
}

/** The fields of the object that the text is. It gives nothing unless `scan` would find the text plain and within the limits, and it is JSON. */
function outline(text: string, maxDepth: number, maxValues: number) {
  const fields: Field[] = [];
  /** The character that closes each list or object that is open. */
  const open: number[] = [];
  let next = Next.Value as Next;
  let [deepest, values, spaces, control] = [0, 0, 0, -1];
  let isJustOpened = false;
  /** The next object is likely to be as wide as the last. */
  let [width, valuesBefore] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const depth = open.length;
    const field = depth === 1 ? fields.at(-1) : undefined;
    if (code === Char.Quote && next <= Next.Key) {
      const end = endOfString(text, at);
      if (control <= end) control = nextControl(text, at, end + LOOK_AHEAD);
      if (control <= end) return undefined;
      if (
        depth === 1 &&
        next === Next.Key &&
        fields.push({ name: text.slice(at, end + 1), start: 0, end: 0 }) > MAX_FIELDS
      )
        return undefined;
      next = next === Next.Key ? Next.Colon : Next.Mark;
      at = end;
    } else if (code === Char.Colon && next === Next.Colon) {
      if (field) field.start = at + 1;
      next = Next.Value;
    } else if (code === Char.Comma && next === Next.Mark && depth > 0) {
      if (++values > maxValues) return undefined;
      if (field) field.end = at;
      next = open[depth - 1] === Char.CloseBrace ? Next.Key : Next.Value;
    } else if (code === Char.CloseBrace || code === Char.CloseBracket) {
      if (open.pop() !== code || !(next === Next.Mark || isJustOpened)) return undefined;
      if (field) field.end = at;
      if (code === Char.CloseBrace) width = values - valuesBefore;
      next = Next.Mark;
    } else if (isSpace(code)) {
      spaces++;
      continue;
    } else if (next !== Next.Value) return undefined;
    else if (code === Char.OpenBrace || code === Char.OpenBracket) {
      const rowEnd = code === Char.OpenBrace ? endOfRow(text, at, width) : 0;
      valuesBefore = values;
      values += rowEnd ? width : 1;
      if (depth === maxDepth || values > maxValues) return undefined;
      deepest = Math.max(deepest, depth + 1);
      if (rowEnd) at = rowEnd - 1;
      else open.push(code === Char.OpenBrace ? Char.CloseBrace : Char.CloseBracket);
      next = rowEnd ? Next.Mark : code === Char.OpenBrace ? Next.Key : Next.Value;
    } else {
      at = endOfScalar(text, at) - 1;
      if (at < 0) return undefined;
      next = Next.Mark;
    }
    isJustOpened = open.length > depth;
  }
  const isPlain = open.length === 0 && spaces < text.length / 4 && hasValidEscapes(text);
  return isPlain ? { fields, found: { isPlain, deepest, values, hasLongNumber: false } } : undefined;
}

/** Gives what `parseJson` and `keepOrigin` would, for an object that will never be changed. For other text it gives nothing. */
export function parseWhenRead(text: string, maxDepth: number, maxValues: number): Json | undefined {
  const outlined = /^\s*\{/.test(text) ? outline(text, maxDepth, maxValues) : undefined;
  if (!outlined) return undefined;
  const object: JsonObject = {};
  for (const { name, start, end } of outlined.fields) {
    const parse = () => JSON.parse(text.slice(start, end)) as Json;
    const way = end - start < DEFERRED_FROM_LENGTH ? { value: parse(), writable: true } : { get: lazy(parse) };
    Object.defineProperty(object, JSON.parse(name) as string, { ...way, enumerable: true, configurable: true });
  }
  return keepOrigin(object, text, outlined.found);
}
