// JSON text, rewritten in the binary form that QuickJS's `JS_ReadObject` takes. It reads that three times as quickly as
// it parses text, and needs no marks for big integers. The form is a version, a table of keys, and the tagged values.
import { Char } from "@/lib/flow/json-chars";
import { Tag, Writer } from "./binary-writer";

const VERSION = 5;
/** A count is known only at the end of what it counts, so it is padded to this length. */
const COUNT_BYTES = 4;
const SMALL_DIGITS = 9;
/** Its length takes one byte. */
const SHORT_TEXT = 63;
const INTEGER = /^-?\d+$/;

const encoder = new TextEncoder();
const [head, body] = [new Writer(), new Writer()];

/** Rows have the same keys in the same order, so each knows where it stands in the text, and which came after it. */
interface Key {
  start: number;
  length: number;
  surplus: number;
  atom: number;
  next?: Key;
}

function isKeyAt({ start, length }: Key, json: Uint8Array, at: number): boolean {
  for (let offset = 1; offset < length; offset++) if (json[start + offset] !== json[at + offset]) return false;
  return true;
}

/** Bytes are quicker to go through, and the text to cut strings from. */
interface Source {
  text: string;
  json: Uint8Array;
  /** How many more bytes than characters have been passed. */
  surplus: number;
}

/** The string that begins here, and where it ends. */
function readString(source: Source, start: number): [text: string, end: number] {
  const { text, json } = source;
  const from = start - source.surplus;
  let { surplus } = source;
  let [end, isEscaped] = [start + 1, false];
  for (let code; (code = json[end++] ?? Char.Quote) !== Char.Quote;) {
    if (code > 127) surplus += code < 0xc0 ? 1 : code >= 0xf0 ? -1 : 0;
    else if (code === Char.Backslash) [end, isEscaped] = [end + 1, true];
  }
  source.surplus = surplus;
  const to = end - surplus;
  return [isEscaped ? (JSON.parse(text.slice(from, to)) as string) : text.slice(from + 1, to - 1), end];
}

/** Gives where the string ends. */
function writeString(source: Source, start: number): number {
  const { json } = source;
  const { bytes, end } = body;
  bytes[end] = Tag.String;
  for (let length = 0; length <= SHORT_TEXT; length++) {
    const code = json[start + 1 + length] as number;
    if (code === Char.Backslash || code > 127) break;
    bytes[end + 2 + length] = code;
    if (code !== Char.Quote) continue;
    bytes[end + 1] = 2 * length;
    body.end = end + 2 + length;
    return start + length + 2;
  }
  const [text, after] = readString(source, start);
  body.end++;
  body.text(text);
  return after;
}

const endsValue = (code = 0) =>
  code === Char.Comma || code === Char.CloseBrace || code === Char.CloseBracket || code <= Char.Space;

/** Gives where the number ends. */
function writeNumber(json: Uint8Array, start: number): number {
  let [at, size] = [start, 0];
  for (let digit; at - start < SMALL_DIGITS && (digit = (json[at] as number) - Char.Zero) >= 0 && digit <= 9; at++)
    size = size * 10 + digit;
  if (endsValue(json[at])) return (body.value(size), at);
  let digits = "";
  for (at = start; !endsValue(json[at]); at++) digits += String.fromCharCode(json[at] as number);
  const value = Number(digits);
  body.value(Math.abs(value) > Number.MAX_SAFE_INTEGER && INTEGER.test(digits) ? BigInt(digits) : value);
  return at;
}

/** The text must be JSON. Gives the bytes in two parts, which hold until the next call. */
export function toBinaryJson(text: string): [Uint8Array, Uint8Array] {
  const json = encoder.encode(text);
  const source = { text, json, surplus: 0 };
  const keys = new Map<string, Key>();
  let key: Key = { start: 0, length: 0, surplus: 0, atom: 0 };
  /** For each open list or object: the count and kind of the one around it, and where its own count goes. */
  const open: number[] = [];
  let [count, kind, isKeyNext] = [0, Tag.Array, false];
  body.end = 0;
  body.reserve(json.length);
  for (let at = 0; at < json.length;) {
    const code = json[at] as number;
    if (code === Char.Comma) isKeyNext = kind === Tag.Object;
    if (code === Char.Comma || code === Char.Colon || code <= Char.Space) {
      at++;
      continue;
    }
    body.reserve(SHORT_TEXT + 3);
    if (code === Char.CloseBracket || code === Char.CloseBrace) {
      const countAt = open.pop() as number;
      for (let byte = 0; byte < COUNT_BYTES; byte++)
        body.bytes[countAt + byte] = ((count >> (7 * byte)) & 127) | (byte < COUNT_BYTES - 1 ? 128 : 0);
      kind = open.pop() as number;
      count = open.pop() as number;
      isKeyNext = false;
      at++;
    } else if (isKeyNext) {
      let { next } = key;
      if (next && isKeyAt(next, json, at)) {
        at += next.length;
        source.surplus += next.surplus;
      } else {
        const before = source.surplus;
        const [name, end] = readString(source, at);
        next = keys.get(name);
        if (!next) {
          next = {
            start: at,
            length: end - at,
            surplus: source.surplus - before,
            atom: keys.size + 1,
            next: undefined,
          };
          keys.set(name, next);
        }
        at = end;
      }
      key = key.next = next;
      body.number(2 * key.atom);
      isKeyNext = false;
    } else if (code === Char.OpenBracket || code === Char.OpenBrace) {
      open.push(count + 1, kind, body.end + 1);
      isKeyNext = code === Char.OpenBrace;
      kind = isKeyNext ? Tag.Object : Tag.Array;
      body.number(kind);
      body.end += COUNT_BYTES;
      count = 0;
      at++;
    } else {
      count++;
      if (code === Char.Quote) at = writeString(source, at);
      else if (code <= Char.Nine) at = writeNumber(json, at);
      else {
        body.number(code === Char.SmallN ? Tag.Null : code === Char.SmallT ? Tag.True : Tag.False);
        at += code === Char.SmallF ? 5 : 4;
      }
    }
  }
  head.number(VERSION);
  head.number(keys.size);
  for (const name of keys.keys()) head.text(name);
  return [head.take(), body.take()];
}
