import { fail, isBlank, type Fields } from "./values";

/** A query's parameters: a list, or text with commas between them. */
export function sqlValues(given: unknown): unknown[] {
  if (Array.isArray(given)) return given;
  if (typeof given !== "string") return given === undefined ? [] : [given];
  return isBlank(given) ? [] : given.split(",").map((one) => one.trim());
}

type Dialect = "postgres" | "mysql";
type Statement = [sql: string, values: unknown[]];

const quoter = (dialect: Dialect) => {
  const mark = dialect === "postgres" ? '"' : "`";
  return (name: string) => mark + String(name).replaceAll(mark, mark + mark) + mark;
};

interface Selection {
  /** The converter has checked the operators. */
  where: [column: string, operator: string, value?: unknown][];
  any?: boolean;
  sort?: [column: string, direction: string][];
  columns?: string[];
  limit?: number;
}

export function selectRows(dialect: Dialect, table: string[], wanted: Selection): Statement {
  const { where, any, sort = [], columns = ["*"], limit } = wanted;
  const [quoted, values] = [quoter(dialect), [] as unknown[]];
  const tests = where.map(
    ([column, test, value]) => `${quoted(column)} ${test}${test.endsWith("NULL") ? "" : ` $${values.push(value)}`}`,
  );
  const parts = [
    `select ${columns.includes("*") ? "*" : columns.map(quoted).join(", ")} from ${table.map(quoted).join(".")}`,
    tests.length > 0 && `where ${tests.join(any ? " or " : " and ")}`,
    sort.length > 0 && `order by ${sort.map(([column, direction]) => `${quoted(column)} ${direction}`).join(", ")}`,
    limit !== undefined && `limit ${Math.trunc(Number(limit))}`,
  ];
  return [parts.filter(Boolean).join(" "), values];
}

export function updateRow(table: string[], row: Fields, match: string[]): Statement {
  const [quoted, values] = [quoter("postgres"), [] as unknown[]];
  const pair = (name: string) => `${quoted(name)} = $${values.push(row[name])}`;
  const missing = match.find((name) => row[name] === undefined);
  if (missing !== undefined) fail(`The row has no "${missing}" to match.`);
  const changed = Object.keys(row).filter((name) => row[name] !== undefined && !match.includes(name));
  if (changed.length === 0) fail("The row has no columns to change.");
  const sql = `set ${changed.map(pair).join(", ")} where ${match.map(pair).join(" and ")}`;
  return [`update ${table.map(quoted).join(".")} ${sql} returning *`, values];
}

/** A statement and its parameters. With `match`, a row that has those columns' values is updated instead. */
export function insertRow(
  dialect: Dialect,
  table: string[],
  row: Fields,
  { match = [], skipConflicts = false }: { match?: string[]; skipConflicts?: boolean } = {},
): Statement {
  const quoted = quoter(dialect);
  const entries = Object.entries(row).filter(([, given]) => given !== undefined);
  if (entries.length === 0) fail("The row has no columns.");
  const columns = entries.map(([name]) => quoted(name));
  const places = entries.map((_, at) => `$${at + 1}`);
  const into = `into ${table.map(quoted).join(".")} (${columns.join(", ")}) values (${places.join(", ")})`;
  const values = entries.map(([, given]) => given);
  if (dialect === "mysql") return [`insert ${skipConflicts ? "ignore " : ""}${into}`, values];
  const updates = columns.map((column) => `${column} = excluded.${column}`).join(", ");
  const otherwise = skipConflicts ? " on conflict do nothing" : "";
  const conflict =
    match.length > 0 ? ` on conflict (${match.map(quoted).join(", ")}) do update set ${updates}` : otherwise;
  return [`insert ${into}${conflict} returning *`, values];
}
