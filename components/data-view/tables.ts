import { isJsonObject, type Json, type Path } from "@/lib/flow/json";
import { keysOf, type Container } from "./values";

// An object with more is a look-up table, whose entries are not worth offering one by one.
const SEARCHED_FIELDS = 200;

/** Where the lists in a value are, outermost first. */
export function findLists(value: Json, depth = 3): Path[] {
  if (Array.isArray(value)) return value.length > 0 ? [[]] : [];
  if (!isJsonObject(value) || depth === 0) return [];
  return keysOf(value)
    .slice(0, SEARCHED_FIELDS)
    .flatMap((key) => findLists(value[key] as Json, depth - 1).map((path) => [key, ...path]))
    .sort((a, b) => a.length - b.length);
}

/** An object is a table of one row. */
export const rowsOf = (value: Container): Json[] => (Array.isArray(value) ? value : [value]);
