// Writes plain data as JSON straight from an interpreter's memory, many times as quickly as the guest can. It gives up
// on anything that lib/script/values/encode.ts would change, warn of or refuse, and the guest then writes the value.
import { Char } from "@/lib/flow/json-chars";
import { Writer } from "./binary-writer";
import {
  ATOM_TABLE,
  Class,
  DENSE_ARRAY,
  FLOAT_SHIFT,
  InObject,
  InRope,
  InShape,
  InString,
  isPlainField,
  NAME_ATOM,
  ValueTag,
} from "./heap-layout";

/** What holds in every image made from one boot. */
export interface Landmarks {
  runtime: number;
  objectPrototype: number;
  arrayPrototype: number;
  /** The atoms of the keys by which an object can stand for something else. */
  specialKeys: number[];
}

/** Its value gives the landmarks. */
export const LANDMARKS_CODE = "[{ then: 0, toJSON: 0 }]";

/** Beyond this the guest takes over, so the host's stack is never at risk. */
const MAX_DEPTH = 200;
/** The largest indexes are atoms like any name, but are still written first. */
const LONGEST_INDEX = 10;
const SLICE_LENGTH = 8192;

const out = new Writer();
const float = new DataView(new ArrayBuffer(8));
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads what is at this place of the structure at an address. */
const readerOf = (words: Int32Array) => (address: number, place: number) => words[(address >>> 2) + place] as number;

/** `value` is the address of the value of `LANDMARKS_CODE`. */
export function findLandmarks(memory: ArrayBuffer, runtime: number, value: number): Landmarks {
  const read = readerOf(new Int32Array(memory));
  const list = read(value, 0);
  const shape = read(read(read(list, InObject.Items), 0), InObject.Shape);
  return {
    runtime,
    objectPrototype: read(shape, InShape.Prototype),
    arrayPrototype: read(read(list, InObject.Shape), InShape.Prototype),
    specialKeys: [read(shape, InShape.Keys + 1), read(shape, InShape.Keys + 3)],
  };
}

/** Each method that writes gives false to give up. A value is given by its address. */
class PlainJson {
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
    if (out.end > this.maxBytes) return false;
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
    const atoms = this.#read(this.marks.runtime, ATOM_TABLE);
    this.#byte(Char.OpenBrace);
    const start = out.end;
    for (let at = 0, count = this.#read(shape, InShape.KeyCount); at < count; at++) {
      const atom = this.#read(shape, InShape.Keys + 2 * at + 1);
      if (atom === 0) continue;
      if (atom < 0 || this.marks.specialKeys.includes(atom)) return false;
      const key = this.#read(atoms, atom);
      if (!isPlainField(this.#read(shape, InShape.Keys + 2 * at)) || !this.#isName(key)) return false;
      if (this.#read(values, 2 * at + 1) === ValueTag.Undefined) continue;
      if (out.end > start) this.#byte(Char.Comma);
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
    if (out.end + (length & 0x7fffffff) > this.maxBytes) return false;
    if (length < 0) return this.#text(this.#textOf(string));
    out.reserve(length + 2);
    const { bytes, end } = out;
    const from = (string >>> 0) + 4 * InString.Characters;
    for (let at = 0; at < length; at++) {
      const code = this.#bytes[from + at] as number;
      if (code < Char.Space || code > 127 || code === Char.Quote || code === Char.Backslash)
        return this.#text(this.#textOf(string));
      bytes[end + 1 + at] = code;
    }
    bytes[end] = bytes[end + length + 1] = Char.Quote;
    out.end += length + 2;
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
    out.reserve(3 * json.length);
    out.end += encoder.encodeInto(json, out.bytes.subarray(out.end)).written;
    return true;
  }

  #ascii(text: string): true {
    out.reserve(text.length);
    for (let at = 0; at < text.length; at++) out.bytes[out.end++] = text.charCodeAt(at);
    return true;
  }

  #byte(code: Char): true {
    out.reserve(1);
    out.bytes[out.end++] = code;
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
  const isPlain = new PlainJson(memory, marks, maxBytes).value(value, Math.min(maxDepth, MAX_DEPTH));
  const bytes = out.take();
  return isPlain && bytes.length <= maxBytes ? decoder.decode(bytes) : undefined;
}
