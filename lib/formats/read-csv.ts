import Papa from "papaparse";
import { isBlank } from "./header";
import type { Reading, ReadSettings } from "./job";
import { quote, refuse } from "./refuse";
import { toRows } from "./table";

const SEPARATORS: Record<string, string> = { ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars" };
const SAMPLED_ROWS = 200;
const SAMPLED_LENGTH = 200_000;
/** Excel's way to name the separator. A spreadsheet that saves it again pads the line. */
const SEP_LINE = /^"?sep=([^\n])"?[,;\t ]*\n/i;
/** As a language model answers. */
const FENCED = /^```\w*\n([^]*\n)```\s*$/;
const SET_SEPARATOR = "Set Separator (delimiter)";

const nameOf = (delimiter: string) => SEPARATORS[delimiter] ?? quote(delimiter);

// The library's fast mode splits the whole text, however few rows are asked for.
const parse = (text: string, delimiter: string, preview = 0) =>
  Papa.parse<string[]>(text, { delimiter, newline: "\n", preview, fastMode: preview ? false : undefined });

/** How well a separator divides the first rows. Lines above the first that it divides may be a title, and do not count. */
function judge(sample: string, delimiter: string) {
  const { data, errors } = parse(sample, delimiter, SAMPLED_ROWS);
  const widths = data.filter((cells) => cells.length > 1 || !isBlank(cells[0])).map((cells) => cells.length);
  const divided = widths.filter((width) => width > 1);
  const titles = widths.findIndex((width) => width > 1);
  const misquoted = errors.filter(({ code }) => code === "InvalidQuotes").length;
  const alike = new Map<number, number>();
  for (const width of divided) alike.set(width, (alike.get(width) ?? 0) + 1);
  const undivided = widths.length - titles - divided.length;
  return {
    delimiter,
    titles,
    fit: (divided.length - undivided / 2 - misquoted) / widths.length,
    evenness: Math.max(...alike.values()) / widths.length,
  };
}

function findSeparator(text: string, filename: string): string {
  const sample = text.slice(0, SAMPLED_LENGTH);
  const [best, next] = Object.keys(SEPARATORS)
    .filter((delimiter) => sample.includes(delimiter))
    .map((delimiter) => judge(sample, delimiter))
    .filter(({ titles }) => titles >= 0)
    .sort((a, b) => Math.sign(b.fit + b.evenness - a.fit - a.evenness));
  if (!best) return ",";
  if (next && next.fit + next.evenness === best.fit + best.evenness) {
    if (/\.(tsv|tab)$/i.test(filename) && sample.includes("\t")) return "\t";
    refuse(`Its cells could be separated by ${nameOf(best.delimiter)} or ${nameOf(next.delimiter)}. ${SET_SEPARATOR}.`);
  }
  return best.delimiter;
}

/** People who type a file put a space after each separator, or after each that no quote follows. */
function withoutSpaces(text: string, delimiter: string): string {
  const lines = text
    .slice(0, SAMPLED_LENGTH)
    .replace(/"[^"]*"/g, '""')
    .split("\n", SAMPLED_ROWS);
  const isAfterEach = lines.every((line) =>
    line.split(delimiter).every((cell, at) => at === 0 || /^([ "]|$)/.test(cell)),
  );
  if (!isAfterEach || !lines[0]?.includes(`${delimiter} `)) return text;
  const quotedOrSpace = new RegExp(`(?<=^|[${delimiter}] ?)("[^"]*(?:""[^"]*)*")|(?<=[${delimiter}]) `, "gm");
  return text.replace(quotedOrSpace, "$1");
}

/** A list of names such as `Mill, Old` is one column, and would pass for a title above a table of two. */
function checkTitle(grid: string[][], delimiter: string): void {
  const first = grid.findIndex((cells) => cells.length > 1);
  if (first < 1 || isBlank(grid[first - 1]?.[0])) return;
  const [header = [], ...rest] = grid.slice(first, first + SAMPLED_ROWS).filter((cells) => !cells.every(isBlank));
  const isTable = rest.filter((cells) => cells.length > 1).length > rest.length / 2;
  if (isTable && !header.slice(1).some((cell) => cell.startsWith(" ")) && !/^-?\d+,\d+$/.test(header.join())) return;
  refuse(
    `It could be one column, or a table below a title: row ${first + 1} is the first with ${nameOf(delimiter)}. ${SET_SEPARATOR} to a sign that it does not have for one column, or Header row (headerRow) for a table.`,
  );
}

export function readCsv(given: string, settings: ReadSettings): Reading {
  // The library takes one kind of line end, and a file that several programs have added to has several.
  const whole = given.replace(/\r\n?/g, "\n").replace(FENCED, "$1");
  const [sepLine = "", declared] = SEP_LINE.exec(whole) ?? [];
  const text = whole.slice(sepLine.length);
  const named = settings.delimiter || declared;
  const separator = named ?? findSeparator(text, settings.filename);
  const cells = named ? text : withoutSpaces(text, separator);
  const { data, errors } = parse(cells, separator);
  const [fault] = errors;
  if (fault) {
    const line = (sepLine + cells.slice(0, fault.index)).split("\n").length;
    const what = fault.code === "MissingQuotes" ? "is never closed" : "has text after its closing quote";
    refuse(
      `A quoted cell in line ${line} ${what}. A quote inside a cell must be doubled. If the cells are not separated by ${nameOf(separator)}, set Separator (delimiter).`,
    );
  }
  if (!named && settings.headerRow === null) checkTitle(data, separator);
  const rows = toRows(data, settings, "");
  return { ...rows, facts: [`separated by ${nameOf(separator)}`, ...rows.facts] };
}
