import type { Converter } from "../converter";
import type { Parameters } from "../parameters";
import { code, js } from "../source";
import { unsupported } from "../unsupported";
import { appScript, limitOf, operation } from "./app";

const FLAT = "({ fields, ...record }) => ({ json: { ...record, ...fields } })";

function search(parameters: Parameters, table: object): string {
  const { options } = parameters;
  const sort = parameters
    .list("sort.property")
    .map((one) => ({ field: one.value("field", ""), direction: one.choice("direction", ["asc", "desc"]) }));
  const body = {
    filterByFormula: parameters.optional("filterByFormula"),
    ...options.pick("view", "fields"),
    sort: sort.length > 0 ? sort : undefined,
  };
  const params = { ...table, limit: limitOf(parameters, 100, true) };
  return `const records = ${operation("listRecords", { params, body })};\nreturn records.map(${FLAT});`;
}

function write(parameters: Parameters, params: object, way: string): string {
  const columns = parameters.group("columns");
  columns.ignore("schema", "attemptToConvertTypes", "convertFieldsToString");
  const isAutomatic = columns.choice("mappingMode", ["defineBelow", "autoMapInputData"]) === "autoMapInputData";
  const given = columns.value("value") ?? {};
  const match = [columns.value("matchingColumns") ?? []].flat();
  const isById = match.includes("id");
  if (way === "update" && !isById) unsupported("Runnel updates a record only by its id.");
  if (way === "upsert" && (isById || match.length === 0))
    unsupported("Runnel upserts only by fields other than the id.");
  const body = {
    records: isAutomatic ? code("$json") : given,
    match: way === "upsert" ? match : undefined,
    typecast: parameters.options.optional("typecast"),
  };
  return `const [record] = ${operation(`${way}Records`, { params, body })};\nreturn { json: record };`;
}

export const airtable: Converter = {
  label: "Airtable",
  types: ["airtable"],
  versions: [2, 2.1],
  becomes: "Reading, searching, adding, changing and deleting records",
  convert(parameters, context) {
    parameters.ignore("authentication");
    parameters.choice("resource", ["record"]);
    const way = parameters.choice("operation", ["get", "search", "create", "update", "upsert", "deleteRecord"]);
    const table = { baseId: parameters.value("base", ""), table: parameters.value("table", "") };
    if (/^"https:/.test(js(table.table))) table.table = /\btbl\w+/.exec(js(table.table))?.[0] ?? table.table;
    const step = (lines: string) => appScript("airtable", context, `Airtable: ${way}`, lines);
    if (way === "search") return step(search(parameters, table));
    if (way !== "get" && way !== "deleteRecord") return step(write(parameters, table, way));
    const params = { ...table, record: parameters.value("id", "") };
    return step(
      way === "get"
        ? `return [${operation("getRecord", { params })}].map(${FLAT});`
        : `return ${operation("deleteRecord", { params })};`,
    );
  },
};
