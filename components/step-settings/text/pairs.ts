import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { readValue, writeValue } from "./values";

export interface Pair {
  id: number;
  name: string;
  text: string;
  /** Its text is read as JSON where it is JSON. */
  isTyped: boolean;
  /** Of two rows with one name, the one that had it first keeps it. */
  namedAt: number;
  /** The name that it came with, which stays to the letter. One that is typed is trimmed. */
  storedName?: string;
}

export const blankPair = (id: number, isTyped: boolean): Pair => ({ id, name: "", text: "", isTyped, namedAt: 0 });

export const isBlank = ({ name, text }: Pair): boolean => name === "" && text === "";

/** `undefined` while it has none. */
const nameOf = ({ name, storedName }: Pair) => (name === storedName ? name : name.trim() || undefined);

/** One row a field, and a blank one to type in. A value that is not text keeps its type even among text. */
export function writePairs(value: Json | undefined, allTyped: boolean): Pair[] {
  const rows = Object.entries(isJsonObject(value) ? value : {}).map(([name, item], id) => {
    const isText = !allTyped && typeof item === "string";
    return { id, name, storedName: name, text: isText ? item : writeValue(item), isTyped: !isText, namedAt: 0 };
  });
  return [...rows, blankPair(rows.length, allTyped)];
}

/** By row id: why the row is left out of the value. */
export function pairFaults(rows: readonly Pair[]): Map<number, string> {
  const faults = new Map<number, string>();
  const taken = new Set<string>();
  for (const row of rows.toSorted((a, b) => a.namedAt - b.namedAt)) {
    const name = nameOf(row);
    if (name === undefined && row.text !== "") faults.set(row.id, "Name this value. Until then it is not saved.");
    else if (name !== undefined && taken.has(name))
      faults.set(row.id, `Another row is named ${name}, so this one is not saved.`);
    if (name !== undefined) taken.add(name);
  }
  return faults;
}

/** The rows that are saved, each under its name. */
export function namedPairs(rows: readonly Pair[]): [string, Pair][] {
  const faults = pairFaults(rows);
  return rows.flatMap((row): [string, Pair][] => {
    const name = nameOf(row);
    return name === undefined || faults.has(row.id) ? [] : [[name, row]];
  });
}

export const readPairs = (rows: readonly Pair[]): JsonObject =>
  Object.fromEntries(namedPairs(rows).map(([name, { text, isTyped }]) => [name, isTyped ? readValue(text) : text]));
