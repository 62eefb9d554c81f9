import { isJsonObject, valueAt, type Json, type Path } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { isContainer, keysOf, type Container, type Key } from "./values";

/** A field of each row, or with `null` the row itself. */
export type Column = Key | null;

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

/** Every field that any row has, in the order first met. */
export function columnsOf(rows: readonly Json[]): Column[] {
  const columns = new Set<Column>();
  for (const row of rows) {
    if (!isContainer(row)) columns.add(null);
    else for (const key of Array.isArray(row) ? row.keys() : Object.keys(row)) columns.add(key);
  }
  return [...columns];
}

export const columnName = (column: Column): string => String(column ?? "value");

export const cellOf = (row: Json, column: Column): Json | undefined =>
  column !== null ? valueAt(row, [column]) : isContainer(row) ? undefined : row;

/** An object is a table of one row. */
export const rowsOf = (value: Container): Json[] => (Array.isArray(value) ? value : [value]);

export async function toCsv(rows: readonly Json[]): Promise<string> {
  const { default: Papa } = await import("papaparse");
  const columns = columnsOf(rows);
  const cell = (value: Json = null) => (isContainer(value) ? jsonToText(value) : value);
  const lines = [columns.map(columnName), ...rows.map((row) => columns.map((column) => cell(cellOf(row, column))))];
  // The library's own pattern lets through a formula that has a line break in it. The mark tells Excel that this is UTF-8.
  return `\uFEFF${Papa.unparse(lines, { escapeFormulae: /^[=+\-@\t\r]/ })}\r\n`;
}
