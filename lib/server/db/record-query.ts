import { SYSTEM_FIELDS } from "@/lib/sdk/collections";
import { factName, keyOfFacts, toHex } from "./record-facts";
import type { Condition } from "./record-condition";
import type { Driver } from "./connect";
import { Prisma } from "./generated/client";

const { sql, raw, join } = Prisma;

/** A field's fact. SQLite compares text by its bytes, and PostgreSQL must be told to. */
export function factColumn(dialect: Driver["dialect"], field: string): Prisma.Sql {
  const isSqlite = dialect === "sqlite";
  const fact = SYSTEM_FIELDS.some((name) => name === field)
    ? `'s' || "${field}"`
    : `"facts"${isSqlite ? "" : "::json"} ->> '${factName(field)}'`;
  return raw(`COALESCE(${fact}, '')${isSqlite ? "" : ' COLLATE "C"'}`);
}

/** Times have one form if they agree in this: what follows the day, their length, and their zone. Such times sort as text. */
export const timeForm = (fact: Prisma.Sql) =>
  sql`substr(${fact}, 12, 1) || length(${fact}) || ltrim(substr(${fact}, 18), '0123456789:.,')`;

export const looksLikeTime = (fact: Prisma.Sql) => sql`${fact} LIKE 's____-__-_____:%'`;

export const oneOf = (column: Prisma.Sql, values: string[]) =>
  values.length > 0 ? sql`${column} IN (${join(values)})` : sql`1 = 0`;

/** There may be more values than a statement can have parameters. */
const oneOfMany = (dialect: Driver["dialect"], column: Prisma.Sql, values: string[]) =>
  dialect === "sqlite"
    ? sql`${column} IN (SELECT "value" FROM json_each(${JSON.stringify(values)}))`
    : sql`${column} IN (SELECT json_array_elements_text(${JSON.stringify(values)}::text::json))`;

export function conditionSql(dialect: Driver["dialect"], condition: Condition): Prisma.Sql {
  const column = factColumn(dialect, condition.field);
  // The facts of times look like s2026-01-31T09:30:00.000Z.
  if (condition.test === "not UTC") return sql`substr(${column}, 12, 1) || substr(${column}, 25) <> 'TZ'`;
  if ("facts" in condition) {
    const { test, facts, days = [] } = condition;
    const hasClock = sql`substr(${column}, 12, 1) || substr(${column}, 15, 1) IN ('T:', 't:', ' :')`;
    const onDay = days.length > 0 ? sql` OR ${oneOf(sql`substr(${column}, 1, 11)`, days)} AND ${hasClock}` : raw("");
    return sql`${raw(test === "in" ? "" : "NOT ")}(${oneOf(column, facts)}${onDay})`;
  }
  const { test, fact, exceptions } = condition;
  const byOrder = sql`${column} ${raw(test)} ${fact}`;
  return exceptions?.length ? sql`(${byOrder}) <> (${oneOfMany(dialect, column, exceptions)})` : byOrder;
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
  return found?.test === "in" && !found.days?.length && !found.facts.includes("") ? found.facts : undefined;
}

function keyRange(conditions: Condition[]): Shortcut | undefined {
  const lows: string[] = [];
  const highs: string[] = [];
  for (const one of conditions) {
    if (one.test === "not in" || one.test === "not UTC") continue;
    const edges =
      "facts" in one
        ? [...one.facts, ...(one.days ?? []).map((day) => `${day}~`)]
        : [one.fact, ...(one.exceptions ?? [])];
    const facts = edges.map(toHex).sort();
    if (!one.test.startsWith("<")) lows.push(facts[0] ?? "");
    if (!one.test.startsWith(">")) highs.push(`${facts.at(-1) ?? ""}01`);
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
