// Nodes that keep rows outside a SQL connection.
import { LONGEST, script, type Converter } from "../converter";
import type { Parameters } from "../parameters";
import { call, code, Entries, js } from "../source";
import { unsupported } from "../unsupported";
import { limitOf, pathOf, requesting, webScript } from "./app";

const COMPARISONS = { eq: "", neq: "$ne", gt: "$gt", gte: "$gte", lt: "$lt", lte: "$lte" };
const FIXED = { isEmpty: null, isNotEmpty: { $ne: null }, isTrue: true, isFalse: false };

/** A collection's filter needs all of its fields to match. */
function filterOf(parameters: Parameters): Entries {
  const tests = parameters.list("filters.conditions").map((one): [string, unknown] => {
    const condition = one.choice("condition", [...Object.keys(COMPARISONS), ...Object.keys(FIXED)]);
    const [name, value] = [one.text("keyName", "id"), one.value("keyValue", "")];
    const operator = COMPARISONS[condition as keyof typeof COMPARISONS];
    return [
      name,
      condition in FIXED ? FIXED[condition as keyof typeof FIXED] : operator ? { [operator]: value } : value,
    ];
  });
  const needsAll = parameters.choice("matchType", ["anyCondition", "allConditions"]) === "allConditions";
  if (tests.length > 1 && !needsAll) unsupported("A collection's filter cannot match any of several conditions.");
  if (new Set(tests.map(([name]) => name)).size < tests.length) unsupported("It has two conditions on one column.");
  return new Entries(tests);
}

function rowWork(parameters: Parameters, way: string): string {
  const columns = parameters.group("columns");
  columns.ignore("schema", "matchingColumns", "attemptToConvertTypes", "convertFieldsToString");
  const isAutomatic = columns.choice("mappingMode", ["defineBelow", "autoMapInputData"]) === "autoMapInputData";
  const given = columns.value("value") ?? {};
  const row = `const row = ${isAutomatic ? "$json" : js(given)};\n`;
  const create = "{ json: await collections.create(table, row) }";
  if (way === "insert") return `${row}return ${create};`;
  const page = way === "get" ? { limit: limitOf(parameters, 50) } : {};
  const found = `const found = await ${call("collections.list", code("table"), filterOf(parameters), page)};\n`;
  const gives = "return found.map((json) => ({ json }));";
  if (way === "get") return found + gives;
  if (way === "deleteRows") return `${found}for (const { id } of found) await collections.delete(table, id);\n${gives}`;
  const otherwise = way === "upsert" ? `if (found.length === 0) return ${create};\n` : "";
  return `${row}${found}${otherwise}for (const [at, { id }] of found.entries()) found[at] = await collections.update(table, id, row);\n${gives}`;
}

export const dataTable: Converter = {
  label: "Data Table",
  types: ["dataTable"],
  versions: [1, 1.1],
  becomes: "The records of a collection, whose ids are text",
  convert(parameters, { needs, remark }) {
    parameters.choice("resource", ["row"]);
    const way = parameters.choice("operation", ["insert", "get", "update", "upsert", "deleteRows"]);
    const { cachedResultName, value } = Object(parameters.raw("dataTableId")) as Record<string, unknown>;
    const given = String(cachedResultName ?? value ?? "");
    if (given.includes("{{")) unsupported("Its table is named by an expression.");
    const name =
      given
        .match(/[\p{L}\p{N}_]+/gu)
        ?.join(" ")
        .slice(0, 100) ?? "table";
    needs(`Make the collection "${name}", and import the table's rows into it.`);
    remark("A record's id is text, and a filter matches only a value of its own type.");
    const lines = `import { collections } from "runnel";\n\nconst table = ${js(name)};\n${rowWork(parameters, way)}`;
    return script({ summary: `${name}: ${way}`, code: lines, each: true, config: { collections: [name], ...LONGEST } });
  },
};

/** PostgREST's query, as pairs. */
function conditionsOf(parameters: Parameters, way: string): unknown {
  const mode = way === "get" ? "manual" : parameters.choice("filterType", ["manual", "string", "none"]);
  if (mode === "string")
    return code(`Object.fromEntries(new URLSearchParams(${js(parameters.value("filterString", ""))}))`);
  const tests = parameters.list("filters.conditions").map((one): [string, string, unknown] => {
    const condition = one.choice("condition", ["eq", "neq", "gt", "gte", "lt", "lte", "like", "ilike", "is"]);
    return [one.text("keyName"), condition, one.value("keyValue", "")];
  });
  const needsAll = way === "get" || parameters.choice("matchType", ["anyFilter", "allFilters"]) === "allFilters";
  if (tests.length === 0 && way !== "getAll") unsupported("It has no condition.");
  if (tests.length === 1)
    return new Entries(tests.map(([name, test, value]) => [name, code(`${js(`${test}.`)} + ${js(value)}`)]));
  // In a list, quotes keep a value's commas and brackets from being read as syntax.
  const quoted = tests.map(([name, test, value]) =>
    code(`${js(`${name}.${test}.`)} + ${test === "is" ? js(value) : `JSON.stringify(String(${js(value)}))`}`),
  );
  return tests.length === 0 || mode === "none" ? {} : { [needsAll ? "and" : "or"]: code(`\`(\${${js(quoted)}})\``) };
}

function recordOf(parameters: Parameters): unknown {
  const fields = parameters
    .list("fieldsUi.fieldValues")
    .map((one): [unknown, unknown] => [one.value("fieldId", ""), one.value("fieldValue", "")]);
  const ignored =
    parameters
      .text("inputsToIgnore")
      .match(/[^,\s][^,]*/g)
      ?.map((name) => name.trim()) ?? [];
  if (parameters.choice("dataToSend", ["defineBelow", "autoMapInputData"]) === "defineBelow")
    return new Entries(fields);
  return code(
    ignored.length > 0
      ? `Object.fromEntries(Object.entries($json).filter(([name]) => !${js(ignored)}.includes(name)))`
      : "$json",
  );
}

const METHODS = { create: "POST", get: "GET", getAll: "GET", update: "PATCH", delete: "DELETE" };

export const supabase: Converter = {
  label: "Supabase",
  types: ["supabase"],
  versions: [1],
  becomes: "Requests for rows, in the schema `public`",
  convert(parameters, context) {
    parameters.choice("resource", ["row"]);
    parameters.only("useCustomSchema", false);
    const way = parameters.choice("operation", ["create", "get", "getAll", "update", "delete"]);
    context.needs(
      "Give the connection your project's address with /rest/v1 at its end, and its key in the header apikey.",
    );
    const request = {
      method: METHODS[way],
      url: pathOf("", [parameters.value("tableId", "")]),
      headers: { prefer: "return=representation" },
      ...((way === "create" || way === "update") && { json: recordOf(parameters) }),
      query: way === "create" ? undefined : conditionsOf(parameters, way),
    };
    const step = (lines: string) => webScript({ auth: "header" }, context, `Supabase: ${way}`, lines);
    if (way !== "getAll") return step(`return ${requesting(request)};`);
    const query = code(`{ ...${js(request.query)}, offset: rows.length, limit: Math.min(1000, limit - rows.length) }`);
    return step(`const [rows, limit] = [[], ${js(limitOf(parameters, 50))} ?? Infinity];
while (rows.length < limit) {
  const page = ${requesting({ ...request, query })};
  if (page.length === 0) break;
  rows.push(...page);
}
return rows;`);
  },
};
