// MySQL takes no ISO time with a zone, and only its complaint tells a column of times from one of text.
import type { Json } from "@/lib/flow/json";
import { wordOf, type SqlToken } from "@/lib/flow/sql-tokens";
import { nameOf } from "./mysql-comparisons";
import { isoTime } from "./session";

/** Where a value goes. The cells of one column of an insert share one object. */
export interface Place {
  column?: string;
}

export const isZoned = (value: unknown): value is string =>
  typeof value === "string" && /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(value);

/** The places of the parameters that are whole cells of an insert's rows, by the index of their token. */
export function cellsOf(tokens: SqlToken[]): Map<number, Place> {
  const cells = new Map<number, Place>();
  if (!["insert", "replace"].includes(wordOf(tokens[0]))) return cells;
  const word = (at: number) => wordOf(tokens[at]);
  const start = tokens.findIndex((_, at) => /^values?$/.test(word(at)) && word(at + 1) === "(");
  const head = tokens.slice(0, Math.max(0, start));
  if (start < 0 || head.some((token) => wordOf(token) === "select")) return cells;
  const opener = head.map(wordOf).lastIndexOf("(");
  const places: Place[] = (opener < 0 ? [] : head.slice(opener)).flatMap((token) => {
    const column = nameOf(token);
    return column === undefined ? [] : { column };
  });
  for (let [at, depth, position] = [start + 1, 0, 0]; at < tokens.length; at++) {
    if (word(at) === "(") depth++;
    else if (word(at) === ")") depth--;
    else if (word(at) === ",") position = depth === 0 ? 0 : position + Number(depth === 1);
    else if (depth === 0) break;
    else if (depth === 1 && ["(", ","].includes(word(at - 1)) && [")", ","].includes(word(at + 1)))
      cells.set(at, (places[position] ??= {}));
  }
  return cells;
}

/** The values, with the times that these complaints are about in UTC and with no zone. `undefined` if there are none. */
export function withTimesInUtc(complaints: string[], values: Json[], places: Place[]): Json[] | undefined {
  const refused = new Set<number>();
  for (const complaint of complaints) {
    const [, quoted, named] =
      /(?:time|date|timestamp) value: '(.*?)'(?: for column .*?([^`']+)[`'] at)?/i.exec(complaint) ?? [];
    if (!isZoned(quoted)) continue;
    const equal = values.flatMap((value, at) => (value === quoted ? at : []));
    const inColumn = equal.filter((at) => named && places[at]?.column === named.toLowerCase());
    const found = inColumn.length > 0 ? inColumn : equal;
    for (const at of found) refused.add(at);
    // The rest of that column would be refused too, one row at a time.
    const [place, another] = new Set(found.map((at) => places[at]));
    if (place && !another) values.forEach((value, at) => places[at] === place && isZoned(value) && refused.add(at));
  }
  if (refused.size === 0) return undefined;
  return values.map((value, at) => (refused.has(at) ? isoTime(value as string).slice(0, -1) : value));
}
