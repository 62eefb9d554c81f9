// Where this build of QuickJS keeps the parts of a value. Places count in 32-bit words.

/** A value is two words: a number or an address, then one of these. With any other, the two are a shifted float. */
export enum ValueTag {
  First = -9,
  String = -7,
  /** The two halves of a long string that was made by joining. */
  Rope = -6,
  Object = -1,
  Integer = 0,
  Boolean = 1,
  Null = 2,
  Undefined = 3,
  Last = 7,
}

export const FLOAT_SHIFT = 0x7ff80000 - ValueTag.First + 1;

export enum InRuntime {
  AllocationCount = 4,
  AllocatedBytes = 5,
  /** The address of the table that gives each atom's string. */
  Atoms = 14,
  /** The list of all objects: the address of its last link, then of its first. */
  Objects = 20,
  /** Cycles are collected when the allocated bytes pass this. */
  CollectAtBytes = 27,
}

export enum InObject {
  References = 0,
  /** Its class is in the upper half. */
  Flags = 1,
  /** The links before and after its own, in the runtime's list. */
  Link = 2,
  Shape = 5,
  Values = 6,
  ItemRoom = 8,
  Items = 9,
  ItemCount = 10,
  Size = 12,
}

/** Objects with the same prototype and keys share a shape. */
export enum InShape {
  References = 0,
  /** Its lowest byte is 1 in a shape that may be shared. */
  IsShared = 4,
  KeyRoom = 7,
  KeyCount = 8,
  Prototype = 11,
  /** Two words each: flags, and an atom, which is 0 once the key is deleted and negative for an index. */
  Keys = 12,
}

export enum InString {
  References = 0,
  /** Its top bit is set when characters take two bytes. */
  Length = 1,
  /** Of an atom: its top two bits tell a name from a symbol. */
  Hash = 2,
  NextAtom = 3,
  Characters = 4,
}

export enum InRope {
  Left = 4,
  Right = 6,
}

export enum Class {
  Object = 1,
  Array = 2,
}

/** An array with this flag has no holes. */
export const DENSE_ARRAY = 1 << 11;
export const NAME_ATOM = 1;
const [ENUMERABLE, ACCESS_KINDS] = [4, 0x30];

export const isPlainField = (keyFlags: number): boolean =>
  ((keyFlags >>> 26) & (ENUMERABLE | ACCESS_KINDS)) === ENUMERABLE;

/** Addresses that hold in every image made from one boot. */
export interface Landmarks {
  runtime: number;
  /** A plain object and a list, which no script can reach. */
  object: number;
  list: number;
  objectPrototype: number;
  arrayPrototype: number;
  /** The atoms of the keys by which an object can stand for something else. */
  specialKeys: number[];
}

export const LANDMARKS_CODE = "[{ then: 0, toJSON: 0 }]";

/** `value` is the address of the value of `LANDMARKS_CODE`, which must never be freed. */
export function findLandmarks(memory: ArrayBuffer, runtime: number, value: number): Landmarks {
  const words = new Int32Array(memory);
  const read = (address: number, place: number) => words[(address >> 2) + place] as number;
  const list = read(value, 0);
  const object = read(read(list, InObject.Items), 0);
  const shape = read(object, InObject.Shape);
  const isKnown =
    read(list, InObject.Flags) >>> 16 === Class.Array &&
    read(object, InObject.Flags) >>> 16 === Class.Object &&
    read(shape, InShape.KeyCount) === 2 &&
    read(runtime, InRuntime.Objects) === list + 4 * InObject.Link;
  if (!isKnown) throw new Error("This build of QuickJS lays out its values in an unknown way.");
  return {
    runtime,
    object,
    list,
    objectPrototype: read(shape, InShape.Prototype),
    arrayPrototype: read(read(list, InObject.Shape), InShape.Prototype),
    specialKeys: [read(shape, InShape.Keys + 1), read(shape, InShape.Keys + 3)],
  };
}
