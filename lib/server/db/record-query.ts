import { SYSTEM_FIELDS } from "@/lib/sdk/collections";
import { factName, keyOfFacts, toHex } from "./record-facts";
import type { Condition } from "./record-filter";
import type { Connection } from "./connect";
import { Prisma } from "./generated/client";

const { sql, raw, join } = Prisma;

/** A field's fact. SQLite compares text by its bytes, and PostgreSQL must be told to. */
export function factColumn(dialect: Connection["dialect"], field: string): Prisma.Sql {
  const isSqlite = dialect === "sqlite";
  const fact = SYSTEM_FIELDS.some((name) => name === field)
    ? `'s' || "${field}"`
    : `"facts"${isSqlite ? "" : "::json"} ->> '${factName(field)}'`;
  return raw(`COALESCE(${fact}, '')${isSqlite ? "" : ' COLLATE "C"'}`);
}

const oneOf = (column: Prisma.Sql, values: string[]) =>
  values.length > 0 ? sql`${column} IN (${join(values)})` : sql`1 = 0`;

export function conditionSql(dialect: Connection["dialect"], condition: Condition): Prisma.Sql {
  const column = factColumn(dialect, condition.field);
  return condition.test === "in"
    ? oneOf(column, condition.facts)
    : sql`${column} ${raw(condition.test)} ${condition.fact}`;
}

/** A further demand that every match meets, and that an index can answer. */
export interface Shortcut {
  column: "id" | "key";
  test(column: Prisma.Sql): Prisma.Sql;
  /** It may let any number of records through. */
  isRange?: boolean;
}

function listedFacts(conditions: Condition[], field: string): string[] | undefined {
  const found = conditions.find((one) => one.field === field && one.test === "in");
  return found?.test === "in" && !found.facts.includes("") ? found.facts : undefined;
}

function keyRange(conditions: Condition[]): Shortcut | undefined {
  const lows: string[] = [];
  const highs: string[] = [];
  for (const one of conditions) {
    const facts = (one.test === "in" ? one.facts : [one.fact]).map(toHex).sort();
    if (one.test === "in" || one.test.startsWith(">")) lows.push(facts[0] ?? "");
    if (one.test === "in" || one.test === "<=") highs.push(`${facts.at(-1) ?? ""}01`);
    if (one.test === "<") highs.push(toHex(one.fact));
  }
  const [low, high] = [lows.sort().at(-1), highs.sort()[0]];
  if (low === undefined || high === undefined) return undefined;
  return { column: "key", isRange: true, test: (key) => sql`${key} >= ${low} AND ${key} < ${high}` };
}

export function shortcutFor(unique: string[], conditions: Condition[]): Shortcut | undefined {
  const ids = listedFacts(conditions, "id")?.map((fact) => fact.slice(1));
  if (ids) return { column: "id", test: (id) => oneOf(id, ids) };
  const [firsts, ...others] = unique.map((field) => listedFacts(conditions, field));
  if (firsts && others.every((facts) => facts?.length === 1)) {
    const keys = firsts.map((first) => keyOfFacts([first, ...others.flatMap((facts) => facts ?? [])]));
    return { column: "key", test: (key) => oneOf(key, keys) };
  }
  return keyRange(conditions.filter(({ field }) => field === unique[0]));
}
