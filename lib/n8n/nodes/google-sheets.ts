import { isJsonObject } from "@/lib/flow/json";
import { versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, js } from "../source";
import { appScript, operation, polling, pollSchedule, requesting } from "./app";

/** Runnel names a sheet by its tab, and an export mostly by its id, with the tab's name beside it. */
function sheetOf(parameters: Parameters, { needs }: Context) {
  parameters.ignore("authentication");
  const given = parameters.raw("sheetName");
  const { mode = "name", cachedResultName } = isJsonObject(given) ? given : {};
  const sheet = mode === "name" ? parameters.value("sheetName", "") : (cachedResultName ?? "");
  const spreadsheetId = parameters.value("documentId", "");
  if (sheet === "" || spreadsheetId === "") needs("Name the spreadsheet and its sheet in the step's code.");
  return { spreadsheetId, sheet };
}

function read(parameters: Parameters, params: object, { version }: Context): string {
  const filters = parameters
    .list("filtersUI.values")
    .map((one) => [one.value("lookupColumn", ""), one.value("lookupValue", "")]);
  const needsAll = parameters.choice("combineFilters", ["AND", "OR"], version < 4.3 ? "OR" : "AND") === "AND";
  parameters.options.group("dataLocationOnSheet.values").choice("rangeDefinition", ["detectAutomatically"]);
  const tests = filters.map(([column, value]) => `String(row[${js(column)}] ?? "") === String(${js(value)} ?? "")`);
  const first = parameters.options.flag("returnFirstMatch") ? ".slice(0, 1)" : "";
  const kept = tests.length > 0 ? `\n  .filter((row) => ${tests.join(needsAll ? " && " : " || ")})${first}\n  ` : "";
  return `const rows = ${operation("readRows", { params })};\nreturn rows${kept}.map((json) => ({ json }));`;
}

function write(parameters: Parameters, params: object, way: string, { needs }: Context): string {
  const columns = parameters.group("columns");
  columns.ignore("schema", "attemptToConvertTypes", "convertFieldsToString");
  parameters.options.ignore("useAppend");
  parameters.options.choice("cellFormat", ["RAW", "USER_ENTERED"]);
  const isAutomatic = columns.choice("mappingMode", ["defineBelow", "autoMapInputData"]) === "autoMapInputData";
  const given = columns.value("value") ?? {};
  const [match = ""] = [columns.value("matchingColumns") ?? []].flat();
  if (way !== "append" && !match) needs("The export names no column to match. Name one in the step's code.");
  const body = { rows: [code("row")], addColumns: isAutomatic || undefined };
  const writing =
    way === "append"
      ? operation("appendRows", { params, body })
      : operation("upsertRows", { params, body: { match, ...body, onlyUpdate: way === "update" || undefined } });
  return `const row = ${isAutomatic ? "$json" : js(given)};\n${writing};\nreturn { json: row };`;
}

function create(parameters: Parameters): string {
  parameters.ignore("authentication");
  parameters.choice("operation", ["create"]);
  const sheets = parameters.list("sheetsUi.sheetValues").map((one) => ({ properties: one.pick("title", "hidden") }));
  const json = { properties: { title: parameters.value("title", "") }, sheets: sheets.length > 0 ? sheets : undefined };
  return `return ${requesting({ method: "POST", url: "spreadsheets", json })};`;
}

type Sheet = ReturnType<typeof sheetOf>;

function clear(parameters: Parameters, { spreadsheetId, sheet }: Sheet): string {
  const isWhole = parameters.choice("clear", ["wholeSheet", "specificRange"]) === "wholeSheet";
  const given = parameters.value("range", "A:F");
  const cells = isWhole ? (parameters.flag("keepFirstRow") ? "A2:ZZZ" : "A:ZZZ") : given;
  const range = code(`\`'\${String(${js(sheet)}).replaceAll("'", "''")}'!\` + String(${js(cells)}).split("!").at(-1)`);
  return `${operation("clearValues", { params: { spreadsheetId, range } })};\nreturn item;`;
}

function deleteRows(parameters: Parameters, { spreadsheetId, sheet }: Sheet): string {
  parameters.choice("toDelete", ["rows"]);
  const range = code(
    `{ sheetId, dimension: "ROWS", startIndex, endIndex: startIndex + Number(${js(parameters.value("numberToDelete", 1))}) }`,
  );
  const url = code("`spreadsheets/${spreadsheetId}:batchUpdate`");
  return `const { spreadsheetId, sheets } = ${operation("getSpreadsheet", { params: { spreadsheetId } })};
const { sheetId } = sheets.find(({ properties }) => properties.title === ${js(sheet)}).properties;
const startIndex = ${js(parameters.value("startIndex", 2))} - 1;
${requesting({ method: "POST", url, json: { requests: [{ deleteDimension: { range } }] } })};
return { success: true };`;
}

export const googleSheets: Converter = {
  label: "Google Sheets",
  types: ["googleSheets"],
  versions: versions(4, 4.7),
  becomes: "Reading, appending, updating and deleting rows, clearing cells, and creating a spreadsheet",
  convert(parameters, context) {
    const step = (summary: string, lines: string) => appScript("google-sheets", context, `Sheets: ${summary}`, lines);
    if (parameters.choice("resource", ["sheet", "spreadsheet"]) === "spreadsheet")
      return step("create a spreadsheet", create(parameters));
    const way = parameters.choice("operation", ["read", "append", "update", "appendOrUpdate", "clear", "delete"]);
    const params = sheetOf(parameters, context);
    if (way === "clear") return step("clear cells", clear(parameters, params));
    if (way === "delete") return step("delete rows", deleteRows(parameters, params));
    if (way === "read") return step("read rows", read(parameters, params, context));
    context.remark(
      `Text is never run as a formula${way === "update" ? ", and a row that is not found fails the step" : ""}.`,
    );
    return step(`${way === "append" ? "append" : "update"} a row`, write(parameters, params, way, context));
  },
};

/** It keeps a short digest of each row. The first time it gives nothing. */
function changedRows(parameters: Parameters, params: Sheet, event: string): string {
  parameters.choice("includeInOutput", ["new"]);
  const watched = parameters.options.value("columnsToWatch", []);
  const cells = js(watched) === "[]" ? "row" : `${js(watched)}.map((name) => row[name])`;
  return `const rows = ${operation("readRows", { params })};
const kept = $getWorkflowStaticData("node");
const before = kept.rows;
kept.rows = Object.fromEntries(rows.map((row) => [row.row_number, n8n.hash(JSON.stringify(${cells})).slice(0, 12)]));
return rows
  .filter(({ row_number }) => before && ${event === "rowUpdate" ? "before[row_number] && " : ""}before[row_number] !== kept.rows[row_number])
  .map((row) => ({ json: { ...row, change_type: before[row.row_number] ? "updated" : "added" } }));`;
}

export const googleSheetsTrigger: Converter = {
  label: "Google Sheets Trigger",
  types: ["googleSheetsTrigger"],
  versions: [1],
  becomes: "A schedule that gives added or changed rows",
  isTrigger: true,
  convert(parameters, context) {
    const event = parameters.choice("event", ["anyUpdate", "rowAdded", "rowUpdate"]);
    const params = sheetOf(parameters, context);
    const step = (lines: string) =>
      appScript("google-sheets", context, "Sheets: read rows", lines, event === "rowAdded");
    if (event === "rowAdded")
      return polling(parameters, context, step(read(parameters, params, context)), {
        key: "json.row_number",
        first: "none",
      });
    return { parts: [pollSchedule(parameters, context), ...step(changedRows(parameters, params, event)).parts] };
  },
};
