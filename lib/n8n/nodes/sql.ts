import { LONGEST, script, versions, type Context, type Conversion, type Converter } from "../converter";
import { fromText, partsOf } from "../expression";
import type { Parameters } from "../parameters";
import { call, code, Code, Entries, js } from "../source";
import { unsupported } from "../unsupported";
import { limitOf } from "./app";

type Dialect = "postgres" | "mysql";

/** n8n writes an expression's value into the SQL. Here it is a parameter, with the quoted text that it is in. */
function parameterised(query: string): [sql: unknown, values: unknown[]] {
  const parts = partsOf(query.trim());
  if (parts.length === 1 && parts[0] instanceof Code) return [parts[0], []];
  const codes = parts.filter((part) => part instanceof Code);
  const marked = parts.map((part) => (part instanceof Code ? "\0" : part)).join("");
  if (
    /\b(in\s*\(|from|into|update|join|by|where|and|or|interval)\s*\0|interval\s*'[^']*\0|[\w.]\0|\0[\w.]/i.test(
      marked.replace(/(?<!interval\s*)'(?:[^']|'')*'/gi, "''").replace(/"[^"]*\0[^"]*"/g, "a\0"),
    )
  )
    unsupported("An expression writes a part of its SQL, and not a value.");
  const values: unknown[] = [];
  const sql = marked.replace(/--.*|'(?:[^']|'')*'|\0/g, (found) => {
    if (!found.includes("\0")) return found;
    if (found.startsWith("--")) unsupported("It has an expression in a comment of its SQL.");
    if (found === "\0") return `$${values.push(codes.shift())}`;
    const texts = found.slice(1, -1).replaceAll("''", "'").split("\0");
    const pieces = texts.flatMap((text, at) => [
      ...(at > 0 ? [`n8n.text\`\${${codes.shift()}}\``] : []),
      ...(text ? [js(text)] : []),
    ]);
    return `$${values.push(code(pieces.join(" + ")))}`;
  });
  return [sql, values];
}

/** Expressions with commas between them are one value each. */
function replacementsOf(given: string): unknown {
  const parts = given.startsWith("=") ? partsOf(given.slice(1)) : [given];
  const values = parts.flatMap((part): unknown =>
    part instanceof Code
      ? part
      : part
          .split(",")
          .map((one) => one.trim())
          .filter(Boolean),
  );
  return parts.length === 1 ? call("n8n.sqlValues", fromText(given)) : values;
}

function executeQuery(parameters: Parameters, { remark }: Context): string {
  const query = String(parameters.raw("query") ?? "").replace(/^=/, "");
  if (!query.trim()) unsupported("It has no query.");
  const given = String(parameters.options.raw("queryReplacement") ?? "");
  const [sql, values] = parameterised(query);
  if (given && values.length > 0) unsupported("It has both query parameters and expressions in its SQL.");
  if (/\$\d+:\w/.test(query.replaceAll("::", ""))) unsupported("It uses a parameter as a name.");
  if (values.length > 0) remark("The expressions in its SQL are now parameters.");
  const rows = `const rows = await ${call("database.query", sql, given ? replacementsOf(given) : values)};\n`;
  if (/^\s*select\b/i.test(query)) return `${rows}return rows.map((json) => ({ json }));`;
  return `${rows}return rows.length === 0 && $itemIndex === 0 ? { success: true } : rows.map((json) => ({ json }));`;
}

const tableOf = (parameters: Parameters, dialect: Dialect) => [
  ...(dialect === "postgres" ? [parameters.value("schema", "public")] : []),
  parameters.value("table", ""),
];

const OPERATORS = ["equal", "!=", "LIKE", ">", "<", ">=", "<=", "IS NULL", "IS NOT NULL"];

function select(parameters: Parameters, dialect: Dialect): string {
  const where = parameters
    .list("where.values")
    .map((one) => [
      one.value("column", ""),
      one.choice("condition", OPERATORS).replace("equal", "="),
      one.value("value", ""),
    ]);
  const sort = parameters
    .list("sort.values")
    .map((one) => [one.value("column", ""), one.choice("direction", ["ASC", "DESC"])]);
  const wanted = {
    ...{ where, any: parameters.choice("combineConditions", ["AND", "OR"]) === "OR" || undefined },
    ...{ sort: sort.length > 0 ? sort : undefined, columns: parameters.options.optional("outputColumns") },
    limit: limitOf(parameters, 50),
  };
  return `const rows = await database.query(...${call("n8n.selectRows", dialect, tableOf(parameters, dialect), wanted)});\nreturn rows.map((json) => ({ json }));`;
}

function write(parameters: Parameters, dialect: Dialect, way: string): string {
  const table = tableOf(parameters, dialect);
  const columns = parameters.group("columns");
  columns.ignore("schema", "attemptToConvertTypes", "convertFieldsToString");
  const isMapped = parameters.has("columns");
  const mode = (isMapped ? columns : parameters).choice(
    isMapped ? "mappingMode" : "dataMode",
    ["autoMapInputData", "defineBelow"],
    isMapped ? "defineBelow" : undefined,
  );
  const listed = parameters
    .list("valuesToSend.values")
    .map((one): [unknown, unknown] => [one.value("column", ""), one.value("value", "")]);
  const given = columns.value("value") ?? new Entries(listed);
  const match = columns.value("matchingColumns");
  const settings = {
    match:
      way === "insert"
        ? undefined
        : Array.isArray(match) && match.length > 0
          ? match
          : unsupported("It names no column to match."),
    skipConflicts: parameters.options.flag("skipOnConflict") || undefined,
  };
  const row = mode === "defineBelow" ? given : code("$json");
  const statement =
    way === "update" ? call("n8n.updateRow", table, row, match) : call("n8n.insertRow", dialect, table, row, settings);
  const gives =
    dialect === "postgres"
      ? "rows.length > 0 ? rows.map((json) => ({ json })) : { success: true }"
      : "{ success: true }";
  return `const rows = await database.query(...${statement});\nreturn ${gives};`;
}

function convert(dialect: Dialect, parameters: Parameters, context: Context): Conversion {
  const later = dialect === "postgres" ? ["insert", "select", "upsert", "update"] : ["insert", "select"];
  const operation = parameters.choice("operation", ["executeQuery", ...(context.version >= 2 ? later : [])], "insert");
  parameters.options.choice("queryBatching", ["single", "independently"]);
  const name = context.connect({ type: dialect });
  const work =
    operation === "executeQuery"
      ? executeQuery(parameters, context)
      : operation === "select"
        ? select(parameters, dialect)
        : write(parameters, dialect, operation);
  return script({
    summary:
      operation === "executeQuery"
        ? String(parameters.raw("query")).replace(/^=/, "")
        : operation === "select"
          ? "Read rows"
          : "Write a row",
    code: `import { connection } from "runnel";\n\nconst database = connection(${js(name)});\n${work}`,
    each: true,
    config: { connections: [name], ...LONGEST },
  });
}

export const postgres: Converter = {
  label: "Postgres",
  types: ["postgres"],
  versions: [1, ...versions(2, 2.6)],
  becomes: "A query, a select, an insert, an update or an upsert. Expressions in SQL become parameters.",
  convert: (parameters, context) => convert("postgres", parameters, context),
};

export const mySql: Converter = {
  label: "MySQL",
  types: ["mySql"],
  versions: [1, ...versions(2, 2.5)],
  becomes: "A query, a select or an insert, in the same way",
  convert: (parameters, context) => convert("mysql", parameters, context),
};
