// Builds a JSON value straight in an interpreter's memory, several times as quickly as QuickJS reads one in any form.
// QuickJS itself makes the first object with each list of keys, and the others share that one's shape.
import type { Json, JsonObject } from "@/lib/flow/json";
import { HeapCarver, type Allocator } from "./heap-carver";
import { FLOAT_SHIFT, InObject, InRuntime, InShape, InString, ValueTag, type Landmarks } from "./heap-layout";

/** The last two give the two words of a value, which the caller then owns. */
export interface Maker extends Allocator {
  parse(json: string): [low: number, tag: number];
  bigInteger(digits: string): [low: number, tag: number];
}

/** A list of keys. Rows have the same, so the key that followed last time is tried first. */
interface Keys {
  last: string;
  recent?: Keys;
  longer?: Map<string, Keys>;
  shape: number;
}

/** An object with more keys is a table by name, and has no like. */
const MAX_SHARED_KEYS = 200;
const WIDE = /[^\0-\xff]/;
const float = new DataView(new ArrayBuffer(8));

const newKeys = (last: string): Keys => ({ last, recent: undefined, longer: undefined, shape: 0 });

function followedBy(keys: Keys, key: string): Keys {
  if (keys.recent?.last === key) return keys.recent;
  if (keys.recent) (keys.longer ??= new Map()).set(keys.recent.last, keys.recent);
  return (keys.recent = keys.longer?.get(key) ?? newKeys(key));
}

class Placer {
  readonly heap: HeapCarver;
  readonly #noKeys = newKeys("");

  constructor(
    private readonly maker: Maker,
    private readonly marks: Landmarks,
  ) {
    this.heap = new HeapCarver(maker, marks.runtime);
  }

  /** `slot` is the address of room for a value. */
  place(value: Json, slot: number): void {
    if (typeof value === "string") this.#set(slot, this.#string(value), ValueTag.String);
    else if (typeof value === "number") this.#number(value, slot);
    else if (typeof value === "boolean") this.#set(slot, Number(value), ValueTag.Boolean);
    else if (typeof value === "bigint") this.#set(slot, ...this.#made(this.maker.bigInteger(`${value}`)));
    else if (value === null) this.#set(slot, 0, ValueTag.Null);
    else this.#set(slot, Array.isArray(value) ? this.#list(value) : this.#object(value), ValueTag.Object);
  }

  #made<Made>(made: Made): Made {
    this.heap.renewViews();
    return made;
  }

  #read(address: number, place: number): number {
    return this.heap.words[(address >> 2) + place] as number;
  }

  #set(slot: number, low: number, tag: number): void {
    const { words } = this.heap;
    words[slot >> 2] = low;
    words[(slot >> 2) + 1] = tag;
  }

  #number(value: number, slot: number): void {
    if (Object.is(value, value | 0)) return this.#set(slot, value, ValueTag.Integer);
    float.setFloat64(0, value);
    this.#set(slot, float.getInt32(4), float.getInt32(0) - FLOAT_SHIFT);
  }

  #string(text: string): number {
    const { length } = text;
    const isWide = WIDE.test(text);
    const string = this.heap.take(4 * InString.Characters + (isWide ? 2 * length : length + 1));
    const { words, bytes } = this.heap;
    words[(string >> 2) + InString.References] = 1;
    words[(string >> 2) + InString.Length] = isWide ? length | (1 << 31) : length;
    words[(string >> 2) + InString.Hash] = words[(string >> 2) + InString.NextAtom] = 0;
    let to = string + 4 * InString.Characters;
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(at);
      bytes[to++] = code;
      if (isWide) bytes[to++] = code >> 8;
    }
    if (!isWide) bytes[to] = 0;
    return string;
  }

  #list(items: readonly Json[]): number {
    const { length } = items;
    const slots = length && this.heap.take(8 * length);
    for (let at = 0; at < length; at++) this.place(items[at] as Json, slots + 8 * at);
    const shape = this.#read(this.marks.list, InObject.Shape);
    const values = this.#roomFor(shape);
    this.#set(values, length, ValueTag.Integer);
    const list = this.#newLike(this.marks.list, shape, values);
    const { words } = this.heap;
    words[(list >> 2) + InObject.ItemRoom] = words[(list >> 2) + InObject.ItemCount] = length;
    words[(list >> 2) + InObject.Items] = slots;
    return list;
  }

  #object(fields: JsonObject): number {
    let keys: Keys | undefined = this.#noKeys;
    let count = 0;
    for (const key in fields) keys = ++count > MAX_SHARED_KEYS ? undefined : followedBy(keys as Keys, key);
    const shape = keys?.shape;
    const made = shape ? 0 : this.#firstWith(Object.keys(fields), keys);
    const values = shape ? this.#roomFor(shape) : this.#read(made, InObject.Values);
    let slot = values;
    for (const key in fields) this.place(fields[key] as Json, (slot += 8) - 8);
    return shape ? this.#newLike(this.marks.object, shape, values) : made;
  }

  /** Its fields are numbers, which need no freeing. */
  #firstWith(names: string[], keys: Keys | undefined): number {
    const [object] = this.#made(this.maker.parse(`{${names.map((name) => `${JSON.stringify(name)}:0`).join()}}`));
    const shape = this.#read(object, InObject.Shape);
    if (keys && this.#read(shape, InShape.IsShared) & 0xff) keys.shape = shape;
    return object;
  }

  #roomFor(shape: number): number {
    return this.heap.take(8 * this.#read(shape, InShape.KeyRoom));
  }

  /** The collector can see it from here on, so its values must be in place. */
  #newLike(model: number, shape: number, values: number): number {
    const object = this.heap.take(4 * InObject.Size);
    const { words } = this.heap;
    const at = object >> 2;
    for (let place = 0; place < InObject.Size; place++) words[at + place] = 0;
    words[at + InObject.References] = 1;
    words[at + InObject.Flags] = this.#read(model, InObject.Flags);
    words[at + InObject.Shape] = shape;
    words[at + InObject.Values] = values;
    (words[(shape >> 2) + InShape.References] as number)++;

    const [link, all] = [object + 4 * InObject.Link, this.marks.runtime + 4 * InRuntime.Objects];
    const last = this.#read(all, 0);
    this.#set(link, last, all);
    words[(last >> 2) + 1] = words[all >> 2] = link;
    return object;
  }
}

/** Gives the address of the value, which the caller owns. After a throw, the interpreter must be restored. */
export function placeValue(value: Json, maker: Maker, marks: Landmarks): number {
  const slot = maker.allocate(8);
  const placer = new Placer(maker, marks);
  placer.place(value, slot);
  placer.heap.close();
  return slot;
}
