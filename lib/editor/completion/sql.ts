// Tables, columns and keywords in a query.
import { endOf, sqlTokens, wordOf, type SqlDialect, type SqlToken } from "@/lib/flow/sql-tokens";
import { placeholdersIn } from "@/lib/flow/template-syntax";
import type { Table } from "@/lib/sdk";
import { RANK, type Suggestion } from "./suggestion";

/** Those that a name must be quoted for, and that are no alias. */
export const SQL_KEYWORDS = new Set(
  `all alter and any as asc between by case cast check column conflict constraint create cross default delete desc distinct do drop
  duplicate else end except exists false for foreign from full grant group having ilike in index inner insert intersect interval into is join
  key lateral left like limit natural not nothing null offset on only or order outer primary references returning right select set table then
  to true union unique update user using values when where window with`.split(/\s+/),
);

const BEFORE_TABLE = ["from", "join", "into", "update", "table", "truncate"];
const MAX_LISTED = 50;

/** As `sqlTokens`, with each placeholder as one parameter, whatever quotes it holds. */
export function queryTokens(text: string, dialect: SqlDialect): SqlToken[] {
  let [masked, done] = ["", 0];
  for (const { start, end } of placeholdersIn(text))
    [masked, done] = [`${masked}${text.slice(done, start)} ${"$".padEnd(end - start - 2, "0")} `, end];
  return sqlTokens(masked + text.slice(done), dialect).map((token) =>
    token.kind === "parameter" && text[token.start] === "{"
      ? { ...token, start: token.start - 1, text: text.slice(token.start - 1, endOf(token) + 1) }
      : { ...token, text: text.slice(token.start, endOf(token)) },
  );
}

const nameOf = (token: SqlToken | undefined): string =>
  token?.kind === "name"
    ? token.text.slice(1, -1).toLowerCase()
    : token?.kind === "word"
      ? token.text.toLowerCase()
      : "";

function written(name: string, dialect: SqlDialect): string {
  const [isPlain, quote] =
    dialect === "mysql" ? [/^[a-z_]\w*$/i.test(name), "`"] : [/^[a-z_][a-z\d_]*$/.test(name), '"'];
  return isPlain && !SQL_KEYWORDS.has(name.toLowerCase())
    ? name
    : quote + name.replaceAll(quote, quote + quote) + quote;
}

/** Whether a table's name would stand at this index. */
function isTablePlace(tokens: SqlToken[], at: number): boolean {
  const before = wordOf(tokens[at - 1]);
  if (before === "update") return !["do", "key", "for"].includes(wordOf(tokens[at - 2]));
  if (before !== ",") return BEFORE_TABLE.includes(before);
  const opener = tokens.findLast(
    (token, index) =>
      index < at && wordOf(token) !== "as" && (wordOf(token) === "(" || SQL_KEYWORDS.has(wordOf(token))),
  );
  return wordOf(opener) === "from";
}

/** The tables that a statement names, by their names and their aliases. */
function tablesIn(tokens: SqlToken[], tables: readonly Table[]): Map<string, Table> {
  const found = new Map<string, Table>();
  tokens.forEach((token, at) => {
    if (!nameOf(token) || !isTablePlace(tokens, at)) return;
    const last = wordOf(tokens[at + 1]) === "." ? at + 2 : at;
    const named = tables.filter(({ name }) => name.toLowerCase() === nameOf(tokens[last]));
    const table = named.find(({ schema }) => last > at && schema?.toLowerCase() === nameOf(token)) ?? named[0];
    if (!table) return;
    const alias = tokens[last + (wordOf(tokens[last + 1]) === "as" ? 2 : 1)];
    found.set(nameOf(tokens[last]), table);
    if (nameOf(alias) && !SQL_KEYWORDS.has(wordOf(alias))) found.set(nameOf(alias), table);
    if (wordOf(tokens[at - 1]) === "into") found.set("excluded", table);
  });
  return found;
}

/** Unless it `isAsked`, there is a list only in a word, after a dot, or where a table is due. */
export function completeSql(
  text: string,
  offset: number,
  dialect: SqlDialect,
  tables: readonly Table[],
  isAsked = false,
): Suggestion[] {
  const all = queryTokens(text, dialect);
  const own = all.find((token) => token.start < offset && offset <= endOf(token) && token.kind !== "mark");
  if (own && own.kind !== "word") return [];
  const [from, to] = own ? [own.start, endOf(own)] : [offset, offset];
  const ends = all.filter((token) => wordOf(token) === ";").map(({ start }) => start);
  const [first, last] = [ends.findLast((start) => start < from) ?? -1, ends.find((start) => start >= to) ?? Infinity];
  const tokens = all.filter(({ kind, start }) => kind !== "comment" && start > first && start < last);
  const at = tokens.filter(({ start }) => start < from).length;
  const typed = text.slice(from, offset).toLowerCase();
  const owner = wordOf(tokens[at - 1]) === "." ? nameOf(tokens[at - 2]) : undefined;
  const wantsTable = isTablePlace(tokens, owner ? at - 2 : at);
  if (!isAsked && !typed && !owner && !(wantsTable && text[offset - 1] === " ")) return [];

  const row = (label: string, inserted: string, more: Partial<Suggestion>): Suggestion => ({
    ...{ label, text: inserted, from, to, kind: "field", rank: RANK.data },
    ...more,
  });
  const columnsOf = (table: Table) =>
    table.columns.map(({ name, type }) => row(name, written(name, dialect), { type, sample: table.name }));
  function tableRow({ schema, name, columns }: Table): Suggestion {
    const path = schema && !owner ? [schema, name] : [name];
    const sample = columns.slice(0, 8).map((column) => column.name);
    return row(path.join("."), path.map((part) => written(part, dialect)).join("."), {
      type: "table",
      sample: sample.join(", "),
    });
  }

  function candidates(): Suggestion[] {
    if (wantsTable) return tables.filter(({ schema }) => !owner || schema?.toLowerCase() === owner).map(tableRow);
    const named = tablesIn(tokens, tables);
    if (owner !== undefined)
      return [named.get(owner) ?? tables.find(({ name }) => name.toLowerCase() === owner) ?? []]
        .flat()
        .flatMap(columnsOf);
    const inCase = (word: string) => (typed && !/[a-z]/.test(text.slice(from, offset)) ? word.toUpperCase() : word);
    const keywords = [...SQL_KEYWORDS].map((word) =>
      row(inCase(word), inCase(word), { kind: "keyword", rank: RANK.keyword }),
    );
    // A name that follows a name is an alias that is being made up.
    const isAlias =
      wordOf(tokens[at - 1]) === "as" || (nameOf(tokens[at - 1]) && !SQL_KEYWORDS.has(wordOf(tokens[at - 1])));
    if (isAlias && typed.length < 3 && !isAsked) return [];
    const sources = at === 0 || isAlias ? [] : named.size > 0 ? [...new Set(named.values())] : tables;
    return [...sources.flatMap(columnsOf), ...keywords];
  }

  const starts = ({ label }: Suggestion) => label.toLowerCase().startsWith(typed);
  const rows = candidates().filter(
    (one) => starts(one) || (one.rank === RANK.data && typed.length > 2 && one.label.toLowerCase().includes(typed)),
  );
  // After a whole word, Enter must break the line.
  if (!isAsked && rows.some((one) => one.text.toLowerCase() === typed)) return [];
  const ordered = [...rows.filter(starts), ...rows.filter((one) => !starts(one))];
  return [...new Map(ordered.map((one) => [one.label, one])).values()].slice(0, MAX_LISTED);
}
