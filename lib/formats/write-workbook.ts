import { utils, write, type CellObject } from "@e965/xlsx";
import { unzipSync } from "fflate";
import { pack } from "./archive";
import { count, refuse } from "./refuse";
import { fromIso } from "./sheet-dates";
import type { Written } from "./write";

/** Excel's own limits. */
const MAX = { rows: 1_048_576, columns: 16_384, text: 32_767, exactInteger: 1e15 };
const WIDTH = { least: 8, most: 60, sampledRows: 200 };

function toCell(value: Written, r: number, c: number): CellObject {
  if (value === null) return { t: "z" };
  if (typeof value === "boolean") return { t: "b", v: value };
  // A spreadsheet shows 15 digits, and would round a longer id.
  const isLongId = Number.isSafeInteger(value) && Math.abs(Number(value)) >= MAX.exactInteger;
  if (typeof value === "number" && !isLongId) return { t: "n", v: value };
  const text = String(value);
  if (text.length > MAX.text)
    refuse(
      `Cell ${utils.encode_cell({ r, c })} has ${count(text.length, "character")}, and a workbook takes 32,767. Write a CSV.`,
      "size",
    );
  const date = fromIso(text);
  if (date) return { t: "n", v: date.days, z: date.format };
  // In a workbook, _x0041_ is an escape for "A".
  return { t: "s", v: text.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_") };
}

export function writeWorkbook(lines: Written[][]): Uint8Array {
  const width = lines.reduce((widest, { length }) => Math.max(widest, length), 1);
  if (lines.length > MAX.rows || width > MAX.columns)
    refuse(`A workbook takes ${count(MAX.rows, "row")} of ${count(MAX.columns, "column")}. Write a CSV.`, "size");
  const sample = lines.slice(0, WIDTH.sampledRows);
  const widthOf = (c: number) => Math.max(WIDTH.least, ...sample.map((line) => String(line[c] ?? "").length + 2));
  const book = utils.book_new();
  const sheet = {
    "!data": lines.map((line, r) => line.map((value, c) => toCell(value, r, c))),
    "!ref": utils.encode_range({ r: 0, c: 0 }, { r: Math.max(lines.length - 1, 0), c: width - 1 }),
    "!cols": Array.from({ length: width }, (_, c) => ({ wch: Math.min(widthOf(c), WIDTH.most) })),
  };
  utils.book_append_sheet(book, sheet, "Sheet1");
  // The library's own compression is slow and weak.
  return pack(unzipSync(new Uint8Array(write(book, { type: "array", bookSST: true }) as ArrayBuffer)), 3);
}
