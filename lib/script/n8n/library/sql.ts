import { fail, isBlank, type Fields } from "./values";

/** A query's parameters: a list, or text with commas between them. */
export function sqlValues(given: unknown): unknown[] {
  if (Array.isArray(given)) return given;
  if (typeof given !== "string") return given === undefined ? [] : [given];
  return isBlank(given) ? [] : given.split(",").map((one) => one.trim());
}

/** A statement and its parameters. With `match`, a row that has those columns' values is updated instead. */
export function insertRow(
  dialect: "postgres" | "mysql",
  table: string[],
  row: Fields,
  { match = [], skipConflicts = false }: { match?: string[]; skipConflicts?: boolean } = {},
): [string, unknown[]] {
  const mark = dialect === "postgres" ? '"' : "`";
  const quoted = (name: string) => mark + String(name).replaceAll(mark, mark + mark) + mark;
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
