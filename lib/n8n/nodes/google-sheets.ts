import { isJsonObject } from "@/lib/flow/json";
import { versions, type Context, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, js } from "../source";
import { unsupported } from "../unsupported";
import { appScript, operation, polling } from "./app";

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

function read(parameters: Parameters, params: object): string {
  const filters = parameters
    .list("filtersUI.values")
    .map((one) => [one.value("lookupColumn", ""), one.value("lookupValue", "")]);
  const needsAll = parameters.choice("combineFilters", ["AND", "OR"]) === "AND";
  if (filters.length > 1 && !parameters.has("combineFilters")) unsupported("It does not say how its filters combine.");
  const tests = filters.map(([column, value]) => `String(row[${js(column)}] ?? "") === String(${js(value)} ?? "")`);
  const first = parameters.options.flag("returnFirstMatch") ? ".slice(0, 1)" : "";
  const kept = tests.length > 0 ? `\n  .filter((row) => ${tests.join(needsAll ? " && " : " || ")})${first}\n  ` : "";
  return `const rows = ${operation("readRows", { params })};\nreturn rows${kept}.map((json) => ({ json }));`;
}

function write(parameters: Parameters, params: object, way: string): string {
  const columns = parameters.group("columns");
  columns.ignore("schema", "attemptToConvertTypes", "convertFieldsToString");
  parameters.options.ignore("useAppend");
  parameters.options.choice("cellFormat", ["RAW", "USER_ENTERED"]);
  const isAutomatic = columns.choice("mappingMode", ["defineBelow", "autoMapInputData"]) === "autoMapInputData";
  const given = columns.value("value") ?? {};
  const [match] = [columns.value("matchingColumns") ?? []].flat();
  if (way !== "append" && !match) unsupported("It names no column to match.");
  const body = { rows: [code("row")], addColumns: isAutomatic || undefined };
  const writing =
    way === "append"
      ? operation("appendRows", { params, body })
      : operation("upsertRows", { params, body: { match, ...body, onlyUpdate: way === "update" || undefined } });
  return `const row = ${isAutomatic ? "$json" : js(given)};\n${writing};\nreturn { json: row };`;
}

export const googleSheets: Converter = {
  label: "Google Sheets",
  types: ["googleSheets"],
  versions: versions(4, 4.7),
  becomes: "Reading, appending and updating rows",
  convert(parameters, context) {
    parameters.choice("resource", ["sheet"]);
    const way = parameters.choice("operation", ["read", "append", "update", "appendOrUpdate"]);
    const params = sheetOf(parameters, context);
    if (way === "read") return appScript("google-sheets", context, "Sheets: read rows", read(parameters, params));
    context.remark(
      `Text is never run as a formula${way === "update" ? ", and a row that is not found fails the step" : ""}.`,
    );
    return appScript(
      "google-sheets",
      context,
      `Sheets: ${way === "append" ? "append" : "update"} a row`,
      write(parameters, params, way),
    );
  },
};

export const googleSheetsTrigger: Converter = {
  label: "Google Sheets Trigger",
  types: ["googleSheetsTrigger"],
  versions: [1],
  becomes: "A schedule with New items, for added rows",
  isTrigger: true,
  convert(parameters, context) {
    parameters.choice("event", ["rowAdded"], "anyUpdate");
    const reading = read(parameters, sheetOf(parameters, context));
    const asking = appScript("google-sheets", context, "Sheets: read rows", reading);
    return polling(parameters, context, asking, { key: "json.row_number", first: "none" });
  },
};
