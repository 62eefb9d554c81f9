import Papa from "papaparse";
import type { Json } from "@/lib/flow/json";
import { jsonToText, stringifyOutgoing } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { cellOf, columnName, columnsOf } from "./columns";
import type { LoadPart, WriteSettings } from "./job";
import { count, refuse } from "./refuse";
import type * as Workbook from "./workbook";

export type Written = string | number | bigint | boolean | null;

/** What a spreadsheet would run. A negative number is not, however a country writes it. */
const FORMULA = /^(?!-[€$£]?[\d.,'\u00a0\u202f ]*([eE][+-]?\d+)?[%€$£]?$)(\s*[=+\-@＝＋－＠]|[\t\r])/;

/** Lists of cells are written as they are, and other rows below a header. */
function toLines(rows: readonly Json[]): Written[][] {
  const cell = (value: Json = null) => (typeof value === "object" && value !== null ? jsonToText(value) : value);
  if (rows.every(Array.isArray)) return (rows as Json[][]).map((row) => row.map(cell));
  const columns = columnsOf(rows);
  if (rows.length * columns.length > DEFAULT_SIZE_LIMITS.jsonValues)
    refuse(`The table would have ${count(rows.length, "row")} of ${count(columns.length, "column")}.`, "size");
  return [columns.map(columnName), ...rows.map((row) => columns.map((column) => cell(cellOf(row, column))))];
}

function toCsv(lines: Written[][], delimiter: string): string {
  // Quoted, so that a spreadsheet that expects another separator does not start a cell there.
  const quotes = (cell: unknown) => typeof cell === "string" && /[;\t]/.test(cell);
  const text = Papa.unparse(lines, { delimiter, quotes, escapeFormulae: FORMULA });
  // The mark tells Excel that this is UTF-8.
  return `\uFEFF${text}${text && "\r\n"}`;
}

/** A value that is not a list is a table of one row. */
export async function write(value: Json, { format, delimiter }: WriteSettings, load: LoadPart): Promise<Uint8Array> {
  if (format === "json") return new TextEncoder().encode(`${stringifyOutgoing(value, 2)}\n`);
  const lines = toLines(Array.isArray(value) ? value : [value]);
  if (format === "csv") return new TextEncoder().encode(toCsv(lines, delimiter || ","));
  return ((await load("workbook")) as typeof Workbook).writeWorkbook(lines);
}
