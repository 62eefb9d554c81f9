// A list of any values, seen as a table.
import { valueAt, type Json } from "@/lib/flow/json";

/** A field of each row, or with `null` the row itself. */
export type Column = string | number | null;

const hasFields = (row: Json) => typeof row === "object" && row !== null;

/** Every field that any row has, in the order first met. */
export function columnsOf(rows: readonly Json[]): Column[] {
  const columns = new Set<Column>();
  for (const row of rows) {
    if (!hasFields(row)) columns.add(null);
    else for (const key of Array.isArray(row) ? row.keys() : Object.keys(row)) columns.add(key);
  }
  return [...columns];
}

export const columnName = (column: Column): string => String(column ?? "value");

export const cellOf = (row: Json, column: Column): Json | undefined =>
  column !== null ? valueAt(row, [column]) : hasFields(row) ? undefined : row;
