import type { Json } from "@/lib/flow/json";
import { fieldOf, fieldsOf, itemsOf, shapeOf, type Shape } from "../shapes/shape";

/** A step's output as it was, and as it is now. */
export interface OutputChange {
  key: string;
  before: Json;
  after: Json;
  /** The names of the fields that have gone, at any depth. */
  names: string[];
}

/** Whether `key` was there and is not. With nothing to look at, as in a list that is now empty, nothing is known. */
export const hasVanished = (before: Shape, after: Shape, key: string): boolean =>
  after.samples.length > 0 && fieldOf(before, key).samples.length > 0 && fieldOf(after, key).samples.length === 0;

function* vanishedNames(before: Shape, after: Shape): Generator<string> {
  if (before.samples.length === 0 || after.samples.length === 0) return;
  for (const [key, field] of fieldsOf(before)) {
    if (hasVanished(before, after, key)) yield key;
    else yield* vanishedNames(field, fieldOf(after, key));
  }
  yield* vanishedNames(itemsOf(before), itemsOf(after));
}

/** `undefined` when no field has gone, which is cheap to find out and so keeps the parsers out of ordinary typing. */
export function outputChange(key: string, before: Json, after: Json): OutputChange | undefined {
  const names = [...new Set(vanishedNames(shapeOf(before), shapeOf(after)))];
  return names.length > 0 ? { key, before, after, names } : undefined;
}
