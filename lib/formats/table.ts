import type { Json } from "@/lib/flow/json";
import { findHeader, isBlank, type Cell, type Grid } from "./header";
import type { Reading, ReadSettings } from "./job";
import { count, quote, refuse } from "./refuse";

const hasValues = (cells: Cell[] | undefined): cells is Cell[] => cells?.some((cell) => !isBlank(cell)) ?? false;

/** Each column that has a name or a value, with a name that no other has. */
function nameColumns(header: Cell[], body: Cell[][]) {
  const given = Array.from(header, (cell) => String(cell ?? "").trim());
  const isUsed = given.map(Boolean);
  for (const cells of body) cells.forEach((cell, at) => isUsed[at] || isBlank(cell) || (isUsed[at] = true));
  const reserved = new Set(given);
  /** For each name that is taken, the number to try after it. */
  const taken = new Map<string, number>();
  return isUsed.flatMap((isKept, at) => {
    if (!isKept) return [];
    const wanted = given[at] || `column_${at + 1}`;
    let name = wanted;
    let suffix = taken.get(wanted) ?? 2;
    while (taken.has(name) || (name !== given[at] && reserved.has(name))) name = `${wanted}_${suffix++}`;
    taken.set(name, 2).set(wanted, suffix);
    return { at, name };
  });
}

function headerIndex(grid: Grid, headerRow: number | null): number {
  if (headerRow === null) return findHeader(grid) ?? -1;
  if (headerRow > 0 && !hasValues(grid[headerRow - 1]))
    refuse(`Row ${headerRow} is empty, so it cannot be the header. Change Header row (headerRow), or clear it.`);
  return headerRow - 1;
}

const TOTAL = /^\s*(grand )?(totals?|sum|summe|gesamt|totale|totaal|suma)\s*:?\s*$/i;
const MAX_DOUBTS = 5;

/** Rows that are passed on as they stand, although they may not be what the flow expects. */
function doubtsAbout(body: Cell[][], columns: { at: number; name: string }[], headerLength: number) {
  const doubts = columns.flatMap(({ at, name }) => {
    const hasNumbers = body.some((cells) => typeof cells[at] === "number");
    if (at < headerLength && !hasNumbers) return [];
    const cells = body.find((one) => typeof one[at] === "string" && !isBlank(one[at]));
    if (!cells) return [];
    const text = quote(String(cells[at]));
    const doubt = hasNumbers
      ? `has the text ${text} among the numbers of ${name}`
      : `is longer than the header, so ${text} is in ${name}`;
    return { cells, doubt };
  });
  const last = body.at(-1);
  if (last && TOTAL.test(String(last.find((cell) => !isBlank(cell)))))
    doubts.unshift({ cells: last, doubt: "looks like a total, and is kept as a row" });
  return doubts.slice(0, MAX_DOUBTS);
}

/** The rows below the header, as objects. `empty` stands for a cell that is not there. */
export function toRows(grid: Grid, { headerRow, jsonValues }: ReadSettings, empty: "" | null): Reading {
  const index = headerIndex(grid, headerRow);
  const header = grid[index] ?? [];
  const body = grid.slice(index + 1).filter(hasValues);
  const columns = nameColumns(header, body);
  const size = `${count(body.length, "row")} of ${count(columns.length, "column")}`;
  if (body.length * (columns.length + 1) > jsonValues)
    refuse(`It has ${size}, and a step can pass on ${count(jsonValues, "value")}.`, "size");

  // Spreading keeps a column named __proto__ as a field.
  const blank: Record<string, Json> = Object.fromEntries(columns.map(({ name }) => [name, empty]));
  const value = body.map((cells) => {
    const row = { ...blank };
    for (const { at, name } of columns) row[name] = cells[at] ?? empty;
    return row;
  });

  const above = grid.slice(0, Math.max(index, 0)).filter(hasValues);
  const title = quote(above.flatMap((cells) => cells.filter((cell) => !isBlank(cell))).join(" | "));
  const place = `header in row ${index + 1}${above.length > 0 ? ` below ${title}` : ""}`;
  const doubts = doubtsAbout(body, columns, empty === "" && index >= 0 ? header.length : Infinity);
  return {
    value,
    facts: [index < 0 ? "no header" : place, size],
    warnings: doubts.map(({ cells, doubt }) => `Row ${grid.indexOf(cells) + 1} ${doubt}.`),
  };
}
