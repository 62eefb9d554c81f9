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

export enum InObject {
  /** Its class is in the upper half. */
  Flags = 1,
  Shape = 5,
  Values = 6,
  Items = 9,
  ItemCount = 10,
}

/** Objects with the same prototype and keys share a shape. */
export enum InShape {
  KeyCount = 8,
  Prototype = 11,
  /** Two words each: flags, and an atom, which is 0 once the key is deleted and negative for an index. */
  Keys = 12,
}

export enum InString {
  /** Its top bit is set when characters take two bytes. */
  Length = 1,
  /** Of an atom: its top two bits tell a name from a symbol. */
  Hash = 2,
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

/** In a runtime: the address of the table that gives each atom's string. */
export const ATOM_TABLE = 14;
