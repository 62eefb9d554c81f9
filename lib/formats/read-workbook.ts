import { read, SSF, utils, type CellObject, type WorkBook } from "@e965/xlsx";
import { strFromU8, strToU8 } from "fflate";
import { messageOf } from "@/lib/flow/step-error";
import { pack, refuseDamaged, refuseLocked, unpack } from "./archive";
import type { Cell, Grid } from "./header";
import type { Reading, ReadSettings } from "./job";
import { quote, refuse } from "./refuse";
import { dateKindOf, toIso, type DateKind } from "./sheet-dates";
import { toRows } from "./table";

const STYLES = "xl/styles.xml";
/** The built-in date formats of Chinese, Japanese and Korean, which the library takes for plain numbers. */
const EASTERN_DATE = /(?<=<xf [^>]*?numFmtId=")(2[7-9]|3[0-6]|5[0-8])(?=")/g;

function openArchive(bytes: Uint8Array): Uint8Array {
  const { parts, checked } = unpack(bytes);
  if (!Object.keys(parts).some((name) => /workbook\.(xml|bin)$|^content\.xml$/i.test(name)))
    refuse("It is a zip archive, and not a workbook.");
  const styles = parts[STYLES] ? strFromU8(parts[STYLES]) : "";
  const known = styles.replace(EASTERN_DATE, (id) => (id === "32" || id === "33" ? "21" : "14"));
  return known === styles ? checked : pack({ ...parts, [STYLES]: strToU8(known) }, 0);
}

function open(bytes: Uint8Array, sheet: string): WorkBook {
  const isZip = bytes[0] === "P".charCodeAt(0);
  const data = isZip ? openArchive(bytes) : bytes;
  // Only with stubs does a formula that has no value differ from an empty cell.
  const options = { dense: true, sheetStubs: true, cellNF: true, cellText: false, cellHTML: false };
  try {
    return read(data, { ...options, type: "array", sheets: sheet ? [sheet, Number(sheet) - 1] : undefined });
  } catch (error) {
    if (/password|encrypt/i.test(messageOf(error))) refuseLocked();
    return isZip ? refuseDamaged() : refuse("The workbook is damaged, or protected by a password.");
  }
}

const cellsOf = (book: WorkBook, name: string): (CellObject[] | undefined)[] =>
  (book.Sheets[name] ?? refuseDamaged())["!data"] ?? [];

const list = (names: string[]) => names.slice(0, 20).map(quote).join(", ");

const hasData = ({ t: type, f: formula }: CellObject) => type !== "z" || formula;

/** The sheet to read, and then any that are passed over: notes in one column, after a table. */
function chooseSheet(book: WorkBook, wanted: string): [string, ...string[]] {
  const names = book.SheetNames;
  if (wanted) {
    const found = names.find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? names[Number(wanted) - 1];
    return [found ?? refuse(`It has no sheet ${quote(wanted)}. Set Sheet to one of ${list(names)}.`)];
  }
  const filled = names.filter((name) => cellsOf(book, name).some((row) => row?.some(hasData)));
  const shown = filled.filter((name) => !book.Workbook?.Sheets?.[names.indexOf(name)]?.Hidden);
  const choice = shown.length > 0 ? shown : filled;
  const [first = names[0] ?? refuseDamaged(), ...others] = choice;
  const isTable = (name: string) => cellsOf(book, name).some((row = []) => row.filter(hasData).length > 1);
  if (others.length > 0 && (!isTable(first) || others.some(isTable)))
    refuse(`It has data on several sheets: ${list(choice)}. Set Sheet to the one to read.`);
  return [first, ...others];
}

function toGrid(book: WorkBook, name: string): Grid {
  const isFrom1904 = Boolean(book.Workbook?.WBProps?.date1904);
  const kinds = new Map<string, DateKind | undefined>();

  function valueOf({ t: type, v: value, z: format = "", f: formula }: CellObject, r: number, c: number): Cell {
    if (type === "z" && formula)
      refuse(
        `The formula in ${utils.encode_cell({ r, c })} has no saved value. Open the workbook in a spreadsheet program, and save it again.`,
      );
    if (type === "z") return null;
    if (type === "e") return value === undefined ? "#ERROR!" : utils.format_cell({ t: "e", v: value });
    if (value instanceof Date) return value.toISOString().replace(/(\.000)?Z$/, "");
    if (typeof value !== "number") return value;
    if (!Number.isFinite(value)) refuseDamaged();
    const code = String(format);
    if (!kinds.has(code)) kinds.set(code, SSF.is_date(code) ? dateKindOf(code) : undefined);
    const kind = kinds.get(code);
    return kind ? toIso(value, kind, isFrom1904) : value;
  }
  return cellsOf(book, name).map((row, r) => row?.map((cell, c) => valueOf(cell, r, c)));
}

export function readWorkbook(bytes: Uint8Array, settings: ReadSettings): Reading {
  const book = open(bytes, settings.sheet);
  const [name, ...notes] = chooseSheet(book, settings.sheet);
  const rows = toRows(toGrid(book, name), settings, null);
  const passedOver = notes.length > 0 ? [`Not read: ${list(notes)}. Set Sheet to read another sheet.`] : [];
  return {
    ...rows,
    facts: [`sheet ${quote(name)}`, ...rows.facts],
    warnings: [...passedOver, ...(rows.warnings ?? [])],
  };
}
