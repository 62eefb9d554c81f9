// Writes plain data as JSON straight from an interpreter's memory, many times as quickly as the guest can. It gives up
// on anything that lib/script/values/encode.ts would change, warn of or refuse, and the guest then writes the value.
import { Char } from "@/lib/flow/json-chars";
import {
  Class,
  DENSE_ARRAY,
  FLOAT_SHIFT,
  InObject,
  InRope,
  InRuntime,
  InShape,
  InString,
  isPlainField,
  NAME_ATOM,
  ValueTag,
  type Landmarks,
} from "./heap-layout";

/** Beyond this the guest takes over, so the host's stack is never at risk. */
const MAX_DEPTH = 200;
/** The largest indexes are atoms like any name, but are still written first. */
const LONGEST_INDEX = 10;
const SLICE_LENGTH = 8192;

/** Most values fit, and spare making a buffer. */
const shortText = new Uint8Array(64 * 1024);
const float = new DataView(new ArrayBuffer(8));
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Each method that writes gives false to give up. A value is given by its address. */
class PlainJson {
  text = shortText;
  end = 0;
  readonly #words: Int32Array;
  readonly #bytes: Uint8Array;

  constructor(
    private readonly memory: ArrayBuffer,
    private readonly marks: Landmarks,
    private readonly maxBytes: number,
  ) {
    this.#words = new Int32Array(memory);
    this.#bytes = new Uint8Array(memory);
  }

  value(value: number, depthLeft: number): boolean {
    const low = this.#read(value, 0);
    const tag = this.#read(value, 1);
    if (this.end > this.maxBytes) return false;
    if (tag === ValueTag.String) return this.#string(low);
    if (tag === ValueTag.Integer) return this.#ascii(`${low}`);
    if (tag === ValueTag.Object) return depthLeft > 0 && this.#object(low, depthLeft - 1);
    if (tag === ValueTag.Boolean) return this.#ascii(low ? "true" : "false");
    if (tag === ValueTag.Null || tag === ValueTag.Undefined) return this.#ascii("null");
    if (tag === ValueTag.Rope)
      return this.#read(low, InString.Length) <= this.maxBytes && this.#text(this.#joined(value));
    if (tag >= ValueTag.First && tag <= ValueTag.Last) return false;
    float.setInt32(0, tag + FLOAT_SHIFT);
    float.setInt32(4, low);
    const number = float.getFloat64(0);
    return Math.abs(number) <= Number.MAX_SAFE_INTEGER && this.#ascii(`${number}`);
  }

  #read(address: number, place: number): number {
    return this.#words[(address >>> 2) + place] as number;
  }

  #object(object: number, depthLeft: number): boolean {
    const flags = this.#read(object, InObject.Flags);
    const shape = this.#read(object, InObject.Shape);
    const prototype = this.#read(shape, InShape.Prototype);
    if (flags >>> 16 === Class.Object)
      return prototype === this.marks.objectPrototype && this.#fields(object, shape, depthLeft);
    if (flags >>> 16 !== Class.Array || !(flags & DENSE_ARRAY) || prototype !== this.marks.arrayPrototype) return false;
    const count = this.#read(object, InObject.ItemCount);
    // Its one key is `length`, which can be set beyond its items.
    const length = this.#read(object, InObject.Values);
    const isFull = this.#read(length, 1) === ValueTag.Integer && this.#read(length, 0) === count;
    if (!isFull || this.#read(shape, InShape.KeyCount) !== 1) return false;
    const items = this.#read(object, InObject.Items);
    this.#byte(Char.OpenBracket);
    for (let at = 0; at < count; at++) {
      if (at > 0) this.#byte(Char.Comma);
      if (!this.value(items + 8 * at, depthLeft)) return false;
    }
    return this.#byte(Char.CloseBracket);
  }

  #fields(object: number, shape: number, depthLeft: number): boolean {
    const values = this.#read(object, InObject.Values);
    const atoms = this.#read(this.marks.runtime, InRuntime.Atoms);
    this.#byte(Char.OpenBrace);
    const start = this.end;
    for (let at = 0, count = this.#read(shape, InShape.KeyCount); at < count; at++) {
      const atom = this.#read(shape, InShape.Keys + 2 * at + 1);
      if (atom === 0) continue;
      if (atom < 0 || this.marks.specialKeys.includes(atom)) return false;
      const key = this.#read(atoms, atom);
      if (!isPlainField(this.#read(shape, InShape.Keys + 2 * at)) || !this.#isName(key)) return false;
      if (this.#read(values, 2 * at + 1) === ValueTag.Undefined) continue;
      if (this.end > start) this.#byte(Char.Comma);
      if (!(this.#string(key) && this.#byte(Char.Colon) && this.value(values + 8 * at, depthLeft))) return false;
    }
    return this.#byte(Char.CloseBrace);
  }

  #isName(key: number): boolean {
    if (this.#read(key, InString.Hash) >>> 30 !== NAME_ATOM) return false;
    return this.#read(key, InString.Length) << 1 !== LONGEST_INDEX << 1 || !/^\d+$/.test(this.#textOf(key));
  }

  #string(string: number): boolean {
    const length = this.#read(string, InString.Length);
    if (this.end + (length & 0x7fffffff) > this.maxBytes) return false;
    if (length < 0) return this.#text(this.#textOf(string));
    this.#reserve(length + 2);
    const { text: bytes, end } = this;
    const from = (string >>> 0) + 4 * InString.Characters;
    for (let at = 0; at < length; at++) {
      const code = this.#bytes[from + at] as number;
      if (code < Char.Space || code > 127 || code === Char.Quote || code === Char.Backslash)
        return this.#text(this.#textOf(string));
      bytes[end + 1 + at] = code;
    }
    bytes[end] = bytes[end + length + 1] = Char.Quote;
    this.end += length + 2;
    return true;
  }

  #textOf(string: number): string {
    const length = this.#read(string, InString.Length);
    const from = (string >>> 0) + 4 * InString.Characters;
    const codes = new (length < 0 ? Uint16Array : Uint8Array)(this.memory, from, length & 0x7fffffff);
    let text = "";
    // No decoder gives Latin-1 and lone surrogates back as they are.
    for (let at = 0; at < codes.length; at += SLICE_LENGTH)
      text += Reflect.apply(String.fromCharCode, undefined, codes.subarray(at, at + SLICE_LENGTH)) as string;
    return text;
  }

  #joined(value: number): string {
    const address = this.#read(value, 0);
    if (this.#read(value, 1) === ValueTag.String) return this.#textOf(address);
    return this.#joined(address + 4 * InRope.Left) + this.#joined(address + 4 * InRope.Right);
  }

  #text(text: string): true {
    const json = JSON.stringify(text);
    this.#reserve(3 * json.length);
    this.end += encoder.encodeInto(json, this.text.subarray(this.end)).written;
    return true;
  }

  #ascii(text: string): true {
    this.#reserve(text.length);
    for (let at = 0; at < text.length; at++) this.text[this.end++] = text.charCodeAt(at);
    return true;
  }

  #reserve(count: number): void {
    const { text, end } = this;
    if (end + count <= text.length) return;
    this.text = new Uint8Array(Math.max(2 * text.length, end + count));
    this.text.set(text.subarray(0, end));
  }

  #byte(code: Char): true {
    this.#reserve(1);
    this.text[this.end++] = code;
    return true;
  }
}

/** The JSON text of the value at this address. It gives nothing for a value that is not plain, or is past a limit. */
export function toPlainJson(
  memory: ArrayBuffer,
  marks: Landmarks,
  value: number,
  maxBytes: number,
  maxDepth: number,
): string | undefined {
  const json = new PlainJson(memory, marks, maxBytes);
  const isPlain = json.value(value, Math.min(maxDepth, MAX_DEPTH));
  return isPlain && json.end <= maxBytes ? decoder.decode(json.text.subarray(0, json.end)) : undefined;
}
