// A placeholder in a query becomes a bound parameter. Its value is never part of the SQL.
import { LRUCache } from "lru-cache";
import { SQL_TYPES } from "@/lib/flow/connection-types";
import type { Json } from "@/lib/flow/json";
import type { Scope } from "@/lib/flow/scope";
import { endOf, sqlTokens, type SqlToken } from "@/lib/flow/sql-tokens";
import { stepError } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { parseTemplate, shortSource, type Placeholder } from "@/lib/flow/template-syntax";

export interface Query {
  /** With `$1`, `$2` and so on in place of the placeholders. */
  sql: string;
  /** One for each of those. One in a comment is `undefined`, and is not filled. */
  placeholders: (Placeholder | undefined)[];
  fault?: { message: string; /** The query, corrected. */ fixed?: string };
}

/** `{{"{{"}}` is how a template writes the braces themselves, as an array of arrays needs. */
const isBraces = ({ terms: [term, other] }: Placeholder) =>
  !other && term && "literal" in term && term.literal === "{{";

function faultOf(template: string, placeholder: Placeholder, marker: string, token: SqlToken): Query["fault"] {
  const source = shortSource(placeholder.source);
  if (token.kind !== "text")
    return {
      message: `${source} is part of a name. A placeholder is sent as a value, so it cannot name a table or a column.`,
    };
  const opening = `${source} is inside quotes, where it would not be filled. A placeholder is sent as a value of its own`;
  if (token.text === `'${marker}'` || token.text === `"${marker}"`) {
    const fixed = template.slice(0, placeholder.start - 1) + placeholder.source + template.slice(placeholder.end + 1);
    return { message: `${opening}, so remove the quotes: ${source}.`, fixed };
  }
  const inner = source.slice(2, -2).trim();
  const [, before, after] = /^'([^'$\\]*)\$\d+ ?([^'$\\]*)'$/.exec(token.text) ?? [];
  const pieces = [
    before && JSON.stringify(before),
    /^[\w.$]+$/.test(inner) ? inner : `(${inner})`,
    after && JSON.stringify(after),
  ];
  const example = before === undefined ? `{{"%" + ${inner} + "%"}}` : `{{${pieces.filter(Boolean).join(" + ")}}}`;
  return { message: `${opening}, so build the whole text in it, with no quotes around it: ${example}.` };
}

function read(template: string): Query {
  let sql = "";
  const found: { placeholder: Placeholder; at: number; marker: string }[] = [];
  for (const part of parseTemplate(template)) {
    if (typeof part === "string" || isBraces(part)) sql += typeof part === "string" ? part : "{{";
    else {
      const marker = `$${found.length + 1}`;
      found.push({ placeholder: part, at: sql.length, marker });
      // A digit after it would make it another number.
      sql += /\d/.test(template[part.end] ?? "") ? `${marker}_` : marker;
    }
  }

  // The dialect is the connection's, which only the server knows. It judges what the two read differently.
  const readings = SQL_TYPES.map((dialect) => ({ tokens: sqlTokens(sql, dialect), next: 0 }));
  const starts = new Set(found.map(({ at }) => at));
  const own = readings[0]?.tokens.find(({ kind, start }) => kind === "parameter" && !starts.has(start));
  let fault: Query["fault"] = own && {
    message: `${own.text} has no value here. Write the value in its place, as in {{input.id}}.`,
  };
  const placeholders = found.map(({ placeholder, at, marker }) => {
    const around = readings.map((reading) => {
      while (endOf(reading.tokens[reading.next] as SqlToken) <= at) reading.next++;
      return reading.tokens[reading.next] as SqlToken;
    });
    if (around.some(({ kind }) => kind === "parameter")) return placeholder;
    if (around.some(({ kind }) => kind === "comment")) return undefined;
    fault ??= faultOf(
      template,
      placeholder,
      marker,
      around.find(({ kind }) => kind === "text") ?? (around[0] as SqlToken),
    );
    return placeholder;
  });
  return { sql, placeholders, fault };
}

const known = new LRUCache<string, Query>({ maxSize: 1_000_000, sizeCalculation: (_, text) => text.length + 100 });

export function readQuery(template: string): Query {
  const query = known.get(template) ?? read(template);
  known.set(template, query);
  return query;
}

export function bindQuery(template: string, scope: Scope): { sql: string; params: Json[] } {
  const { sql, placeholders, fault } = readQuery(template);
  if (fault) throw stepError("template", fault.message);
  return {
    sql,
    params: placeholders.map((placeholder) => (placeholder ? fillValue(placeholder.source, scope) : null)),
  };
}
