import { valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import { percentEncode } from "@/lib/flow/template-http";
import { objectsIn, type Call } from "./adapter";

const ROW_NUMBER = "row_number";

type Cell = string | number | boolean;
type Place = { spreadsheetId: string; sheet: string; headerRow: number };
type Rows = { rows: Json; addColumns?: boolean };

const rootOf = ({ spreadsheetId }: Place) => `spreadsheets/${percentEncode(spreadsheetId)}`;
const rangeOf = ({ sheet }: Place, cells?: string) => `'${sheet.replaceAll("'", "''")}'${cells ? `!${cells}` : ""}`;
const keyOf = (cell: Json | undefined) => jsonToText(cell ?? "").trim();

/** A sheet keeps 15 digits of a number. */
function cellOf(value: Json): Cell {
  const isLong = Number.isInteger(value) && Math.abs(value as number) >= 1e15;
  return typeof value === "boolean" || (typeof value === "number" && !isLong) ? value : jsonToText(value ?? "");
}

/** No cell is dropped: a repeated name becomes `Phone_2`, and an empty one `column_3`. */
function namesOf(header: Cell[], width: number): string[] {
  const written = header.map(keyOf);
  const taken = new Set([ROW_NUMBER]);
  return Array.from({ length: width }, (_, at) => {
    const base = written[at] || `column_${at + 1}`;
    let name = base;
    for (let count = 2; taken.has(name) || (name !== written[at] && written.includes(name)); count++)
      name = `${base}_${count}`;
    taken.add(name);
    return name;
  });
}

async function readSheet({ send, params }: Call<Place, unknown>, { onlyHeader = false } = {}) {
  const { headerRow } = params;
  if (headerRow < 1) throw stepError("config", '"headerRow" counts from 1.');
  // With no cells, a name could also be that of a named range. In quotes it is the sheet's.
  const range = rangeOf(params, onlyHeader ? `${headerRow}:${headerRow}` : undefined);
  const query = { valueRenderOption: "UNFORMATTED_VALUE", dateTimeRenderOption: "FORMATTED_STRING" };
  const { values = [] } = await send<{ values?: Cell[][] }>("GET", `${rootOf(params)}/values/${percentEncode(range)}`, {
    query,
  });
  const [header = [], ...lines] = onlyHeader ? values : values.slice(headerRow - 1);
  const rows = lines.map((cells, at) => ({ cells, number: headerRow + at + 1 }));
  const names = namesOf(
    header,
    lines.reduce((most, { length }) => Math.max(most, length), header.length),
  );
  return { names, rows: rows.filter(({ cells }) => cells.some((cell) => cell !== "")) };
}

function columnOf(names: string[], name: string, advice = ""): number {
  const at = names.indexOf(name.trim());
  if (at >= 0) return at;
  throw stepError(
    "config",
    `The sheet has no column "${name}". It has ${names.slice(0, 30).join(", ") || "none"}.${advice}`,
  );
}

/** A `null` leaves its cell as it is. */
async function writeRows({ send, params }: Call<Place, unknown>, rows: [number: number, cells: (Cell | null)[]][]) {
  const data = rows.map(([number, cells]) => ({ range: rangeOf(params, `A${number}`), values: [cells] }));
  if (data.length > 0)
    await send("POST", `${rootOf(params)}/values:batchUpdate`, { json: { valueInputOption: "RAW", data } });
}

/** Gives the names of all columns, with those that it added. */
async function withColumns(call: Call<Place, Rows>, names: string[], objects: JsonObject[]): Promise<string[]> {
  const fields = new Set(objects.flatMap((object) => Object.keys(object).map(keyOf)));
  const added = [...fields].filter((name) => name !== ROW_NUMBER && !names.includes(name));
  if (added[0] === undefined) return names;
  if (names.length > 0 && !call.body.addColumns) columnOf(names, added[0], " To add it, turn on addColumns.");
  await writeRows(call, [[call.params.headerRow, [...names.map(() => null), ...added]]]);
  return [...names, ...added];
}

function cellsOf(names: string[], object: JsonObject): (Cell | null)[] {
  const fields = new Map(Object.entries(object).map(([name, value]) => [keyOf(name), cellOf(value)]));
  return names.map((name) => fields.get(name) ?? null);
}

const VALUE_FIELDS: Record<string, string> = { string: "stringValue", number: "numberValue", boolean: "boolValue" };

/** `values.append` guesses where the table starts and ends, and so can shift the cells to other columns. This cannot. */
async function appendRows({ send, params }: Call<Place, unknown>, names: string[], objects: JsonObject[]) {
  if (objects.length === 0) return;
  const query = { ranges: rangeOf(params, "A1"), fields: "sheets.properties.sheetId" };
  const sheetId = valueAt(await send("GET", rootOf(params), { query }), ["sheets", 0, "properties", "sheetId"]);
  const entered = (cell: Cell | null) =>
    cell === null || cell === "" ? {} : { userEnteredValue: { [VALUE_FIELDS[typeof cell] as string]: cell } };
  const rows = objects.map((object) => ({ values: cellsOf(names, object).map(entered) }));
  const appendCells = { sheetId, rows, fields: "userEnteredValue" };
  await send("POST", `${rootOf(params)}:batchUpdate`, { json: { requests: [{ appendCells }] } });
}

export const sheetsAdapters = {
  async "sheets.read"(call: Call<Place & { column?: string; equals?: string }>) {
    const { column, equals } = call.params;
    if ((column === undefined) !== (equals === undefined))
      throw stepError("config", 'Give both "column" and "equals", or neither.');
    const { names, rows } = await readSheet(call);
    const at = column === undefined || names.length === 0 ? undefined : columnOf(names, column);
    return rows
      .filter(({ cells }) => at === undefined || keyOf(cells[at]) === keyOf(equals))
      .map(({ cells, number }) => ({
        [ROW_NUMBER]: number,
        ...Object.fromEntries(names.map((name, at) => [name, cells[at] ?? ""])),
      }));
  },

  async "sheets.append"(call: Call<Place, Rows>) {
    const objects = objectsIn("rows", call.body.rows);
    if (objects.length > 0) {
      const { names } = await readSheet(call, { onlyHeader: true });
      await appendRows(call, await withColumns(call, names, objects), objects);
    }
    return { added: objects.length };
  },

  async "sheets.upsert"(call: Call<Place, Rows & { match: string; onlyUpdate?: boolean }>) {
    const match = call.body.match.trim();
    const byKey = new Map<string, JsonObject>();
    for (const [at, object] of objectsIn("rows", call.body.rows).entries()) {
      const key = keyOf(Object.entries(object).find(([name]) => keyOf(name) === match)?.[1]);
      if (!key) throw stepError("config", `Item ${at + 1} of "rows" has no ${match} to match by.`);
      byKey.set(key, { ...byKey.get(key), ...object });
    }
    const { names: known, rows } = await readSheet(call);
    const column = match === ROW_NUMBER || known.length === 0 ? undefined : columnOf(known, match);
    const matched = rows.flatMap(({ cells, number }) => {
      const object = byKey.get(keyOf(column === undefined ? number : cells[column]));
      return object ? { number, object } : [];
    });
    const used = new Set(matched.map(({ object }) => object));
    const others = [...byKey].filter(([, object]) => !used.has(object));
    if (others[0] && (call.body.onlyUpdate || match === ROW_NUMBER))
      throw stepError("config", `No row has the ${match} ${others[0][0]}, so nothing was written.`);
    const names = await withColumns(call, known, [...byKey.values()]);
    await writeRows(
      call,
      matched.map(({ number, object }) => [number, cellsOf(names, object)]),
    );
    await appendRows(
      call,
      names,
      others.map(([, object]) => object),
    );
    return { updated: matched.length, added: others.length };
  },

  "sheets.create": ({ send, path, body }: Call) => send("POST", path, { json: { properties: body } }),
};
