// MySQL compares text with a number by reading the text as one, so that 0 or false would match every row. Sent as text,
// a number is right for every type of column but BIT.
import type { Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { wordOf, type SqlToken } from "@/lib/flow/sql-tokens";

const EQUALITY = ["=", "<>", "!="];
const GIVES_TEXT = /^(lower|upper|trim|concat|left|right|substr(ing)?|replace|hex|md5|sha[12]?)$/;
const MAX_TOKENS_BACK = 200;
const BIT_COLUMNS =
  "select distinct lower(column_name) from information_schema.columns where table_schema = database() and data_type = 'bit'";
const BIT_COLUMNS_MS = 10_000;

export const nameOf = (token: SqlToken | undefined) =>
  token?.kind === "name" ? token.text.slice(1, -1).toLowerCase() : token?.kind === "word" ? wordOf(token) : undefined;

/** The index of the bracket that is open at this one. */
function openerOf(tokens: SqlToken[], at: number): number {
  for (let [index, depth] = [at - 1, 1]; index >= Math.max(0, at - MAX_TOKENS_BACK); index--) {
    depth += Number(wordOf(tokens[index]) === ")") - Number(wordOf(tokens[index]) === "(");
    if (depth === 0) return index;
  }
  return -1;
}

/** The column, or the function that gives text, with which the parameter at this index is compared for equality. */
export function comparedWith(tokens: SqlToken[], at: number): string | undefined {
  const word = (index: number) => wordOf(tokens[index]);
  const ifText = (index: number) => (GIVES_TEXT.test(word(index)) ? word(index) : undefined);
  const endingAt = (index: number) =>
    word(index) === ")" ? ifText(openerOf(tokens, index) - 1) : nameOf(tokens[index]);
  if (EQUALITY.includes(word(at - 1))) return endingAt(at - 2);
  if (EQUALITY.includes(word(at + 1)))
    return word(at + 3) === "(" ? ifText(at + 2) : nameOf(tokens[at + (word(at + 3) === "." ? 4 : 2)]);
  const opener = ["(", ","].includes(word(at - 1)) ? openerOf(tokens, at) : -1;
  return word(opener - 1) === "in" ? endingAt(opener - (word(opener - 2) === "not" ? 3 : 2)) : undefined;
}

/** For one session. What it gives turns a statement's values into those to send. */
export function createComparer(ask: (sql: string) => Promise<string[][]>) {
  let bits: { names: Set<string>; untilMs: number } | undefined;
  return async (statement: { verb: string; values: Json[]; compared: [number, string][] }): Promise<Json[]> => {
    const { verb, values, compared } = statement;
    if (verb === "create" || verb === "alter") bits = undefined;
    if (compared.length === 0) return values;
    if (!bits || bits.untilMs < performance.now())
      bits = { names: new Set((await ask(BIT_COLUMNS)).flat()), untilMs: performance.now() + BIT_COLUMNS_MS };
    const sent = [...values];
    for (const [at, column] of compared) if (!bits.names.has(column)) sent[at] = jsonToText(Number(values[at]));
    return sent;
  };
}
