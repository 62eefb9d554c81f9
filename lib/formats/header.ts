// Finds the row of a table that names its columns, below whatever people have written above it.
import { quote, refuse } from "./refuse";

export type Cell = string | number | boolean | null | undefined;
/** An empty row or cell may be a hole. */
export type Grid = (Cell[] | undefined)[];

export const isBlank = (cell: Cell): boolean => cell == null || (typeof cell === "string" && cell.trim() === "");

/** A header is looked for among this many rows that are not empty. */
const SEARCHED_ROWS = 30;
/** More lines than this with a label and its value are a table of their own. */
const MAX_PREAMBLE_ROWS = 10;

const YEAR = /^(19|20)\d\d$/;
const NUMBER_OR_DATE = /^[-+(]?[€$£]?\s?\d[\d\s.,:/'TZ+-]*[%€$£)]?$/;
const NEVER_A_NAME = /^([^\s@]+@[^\s@]+\.\w+|-?\d+[.,]\d+)$/;

const isValue = (text: string) => (NUMBER_OR_DATE.test(text) && !YEAR.test(text)) || NEVER_A_NAME.test(text);

interface Row {
  index: number;
  /** Of the cells that are not empty. */
  texts: string[];
  firstColumn: number;
  isNames: boolean;
}

function firstRows(grid: Grid): Row[] {
  const rows: Row[] = [];
  for (let index = 0; index < grid.length && rows.length < SEARCHED_ROWS; index++) {
    const cells = grid[index] ?? [];
    const texts = cells.filter((cell) => !isBlank(cell)).map((cell) => String(cell).trim().slice(0, 200));
    const firstColumn = cells.findIndex((cell) => !isBlank(cell));
    if (texts.length > 0) rows.push({ index, texts, firstColumn, isNames: !texts.some(isValue) });
  }
  return rows;
}

const show = ({ index, texts }: Row) => `row ${index + 1} (${quote(texts.join(" | "))})`;

const either = (one: Row, other: Row) =>
  refuse(`The header could be ${show(one)} or ${show(other)}. Set Header row (headerRow) to the one that it is.`);

function inOneColumn([first, second, third]: [Row, ...Row[]]): Row {
  const standsApart = second && third && second.index > first.index + 1 && third.index === second.index + 1;
  return standsApart && second.isNames ? either(first, second) : first;
}

function choose(rows: [Row, ...Row[]]): Row {
  const [first] = rows;
  const widest = Math.max(...rows.map(({ texts }) => texts.length));
  if (widest === 1) return inOneColumn(rows);
  let widestAbove = first.texts.length;
  let chosen = first;
  for (const [at, row] of rows.entries()) {
    const width = row.texts.length;
    if (width <= widestAbove) continue;
    const above = rows.slice(0, at);
    const isApart = row.index > (above.at(-1)?.index ?? 0) + 1;
    if (widestAbove === 1) {
      // A table's index column often has no name.
      if (at === 1 && !isApart && width === 2 && first.firstColumn > row.firstColumn) return first;
      if (!row.isNames && !isApart && width === widest) return either(first, row);
      chosen = row;
    } else if (row.isNames) {
      const isPreamble = widestAbove === 2 && at <= MAX_PREAMBLE_ROWS;
      const isAboveValues = rows[at + 1]?.isNames === false;
      if (isPreamble && (isApart || !chosen.isNames)) chosen = row;
      else if (isApart || width >= 2 * widestAbove || (isAboveValues && above.at(-1)?.isNames)) either(chosen, row);
    }
    widestAbove = width;
  }
  return chosen;
}

/** The header's index, or nothing when the grid is empty. Where two rows could be it, the file is refused. */
export function findHeader(grid: Grid): number | undefined {
  const [first, ...others] = firstRows(grid);
  if (!first) return undefined;
  const header = choose([first, ...others]);
  if (header.texts.every(isValue) || header.texts.some((text) => NEVER_A_NAME.test(text)))
    refuse(
      `The table seems to have no header, since ${show(header)} holds values. Set Header row (headerRow) to 0 for none, or to the row that names the columns.`,
    );
  return header.index;
}
