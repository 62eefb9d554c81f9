// From SQL as it was written, with `$1` or MySQL's `?`, to statements as the database takes them.
import { isJsonObject, type Json } from "@/lib/flow/json";
import { endOf, sqlTokens, wordOf, type SqlDialect, type SqlToken } from "@/lib/flow/sql-tokens";
import { stepError } from "@/lib/flow/step-error";
import { comparedWith } from "./mysql-comparisons";
import { cellsOf, type Place } from "./mysql-times";

export interface Statement {
  /** Its first word, in lower case. */
  verb: string;
  text: string;
  values: Json[];
  /** For MySQL: the numbers and booleans among them that may meet text, by index, each with its column. */
  compared: [at: number, column: string][];
  /** For MySQL: where each of them goes. */
  places: Place[];
}

const MAX_PARAMETERS = 65_535;
const refuse = (message: string) => stepError("config", message);

/** A routine's body has semicolons of its own, so its definition runs to the end of the text. */
function split(tokens: SqlToken[]): SqlToken[][] {
  const statements: SqlToken[][] = [[]];
  let [depth, hasBody] = [0, false];
  for (const token of tokens) {
    const current = statements.at(-1) as SqlToken[];
    const word = wordOf(token);
    if (word === "(" || word === ")") depth += word === "(" ? 1 : -1;
    hasBody ||= word === "begin" && depth === 0 && wordOf(current[0]) === "create";
    if (word === ";" && depth <= 0 && !hasBody) statements.push([]);
    else current.push(token);
  }
  return statements.filter(({ length }) => length > 0);
}

const opens = ([first, second]: SqlToken[] = []) =>
  wordOf(first) === "begin" || (wordOf(second) === "transaction" && wordOf(first) === "start");
const commits = ([first]: SqlToken[] = []) => ["commit", "end"].includes(wordOf(first));
const abandons = (tokens: SqlToken[]) =>
  ["rollback", "abort"].includes(wordOf(tokens[0])) && !tokens.some((token) => wordOf(token) === "to");

/** Calls do not share a session, so a transaction that one left open would silently not hold the next. */
function withoutTransaction(statements: SqlToken[][]): SqlToken[][] {
  const isWrapped = opens(statements[0]) && (statements[0]?.length ?? 0) <= 2 && commits(statements.at(-1));
  const inner = isWrapped ? statements.slice(1, -1) : statements;
  if (!inner.some((one) => opens(one) || commits(one) || abandons(one))) return inner;
  throw refuse(
    "Each query is a transaction of its own, so it cannot begin or end one. Put the statements in one query with semicolons between them, or in a script's transaction([…]).",
  );
}

/** Where nothing says what type a parameter has, PostgreSQL takes it for text. */
function castOf(value: Json): string {
  if (typeof value === "boolean") return "::boolean";
  if (typeof value === "number") return Number.isSafeInteger(value) ? "::bigint" : "::float8";
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value ? "::bigint" : "::numeric";
  return isJsonObject(value) ? "::jsonb" : "";
}

function write(sql: string, tokens: SqlToken[], dialect: SqlDialect, take: (token: SqlToken) => [number, Json]) {
  const values: Json[] = [];
  const numbers = new Map<number, number>();
  let [text, done] = ["", tokens[0]?.start ?? 0];
  const copyTo = (offset: number) => void ((text += sql.slice(done, offset)), (done = offset));

  const compared: Statement["compared"] = [];
  const places: Place[] = [];
  const cells = dialect === "mysql" ? cellsOf(tokens) : undefined;
  tokens.forEach((token, at) => {
    if (token.kind !== "parameter") return;
    const [index, value] = take(token);
    const [before, after] = [wordOf(tokens[at - 1]), wordOf(tokens[at + 1])];
    const isInList = before === "(" && after === ")" && wordOf(tokens[at - 2]) === "in";
    if (dialect === "mysql") {
      const items = isInList && Array.isArray(value) ? value : [value];
      const column = comparedWith(tokens, at);
      const place = cells?.get(at) ?? { column };
      for (const item of items) {
        if (column !== undefined && ["number", "boolean"].includes(typeof item)) compared.push([values.length, column]);
        values.push(item);
        places.push(place);
      }
      copyTo(token.start);
      text += items.map(() => "?").join(", ") || "select null from dual where false";
    } else {
      if (!numbers.has(index)) numbers.set(index, values.push(value));
      if (isInList && Array.isArray(value)) {
        const isNegated = wordOf(tokens[at - 3]) === "not";
        copyTo((tokens[at - (isNegated ? 3 : 2)] as SqlToken).start);
        text += isNegated ? "<> all(" : "= any(";
      } else copyTo(token.start);
      const isBare =
        (before === "select" || before === ",") && (after === "as" || (before === "select" && !tokens[at + 1]));
      text += `$${numbers.get(index)}${isBare ? castOf(value) : ""}`;
    }
    done = endOf(token);
  });
  copyTo(endOf(tokens.at(-1) as SqlToken));
  if (values.length > MAX_PARAMETERS)
    throw refuse(`A statement takes at most ${MAX_PARAMETERS} values. Send them in parts.`);
  return { verb: wordOf(tokens[0]), text, values, compared, places };
}

/** Throws a `StepError` unless there is a value for each parameter, and a parameter for each value. */
export function statementsOf(sql: string, params: readonly Json[], dialect: SqlDialect): Statement[] {
  const all = sqlTokens(sql, dialect);
  const used = new Set<number>();
  let marks = 0;
  function take({ text }: SqlToken): [number, Json] {
    const index = text === "?" ? marks++ : Number(text.slice(1)) - 1;
    const value = params[index];
    if (value === undefined)
      throw refuse(`The query has no value for its parameter ${text === "?" ? index + 1 : text}.`);
    used.add(index);
    return [index, value];
  }
  const code = all.filter(({ kind }) => kind !== "comment");
  if (new Set(code.flatMap(({ kind, text }) => (kind === "parameter" ? text[0] : []))).size > 1)
    throw refuse("The query has both ? and numbered parameters. Use one kind.");
  const statements = withoutTransaction(split(code)).map((tokens) => write(sql, tokens, dialect, take));
  if (statements.length === 0) throw refuse("The query has no statement.");

  for (const { kind, text } of all)
    if (kind === "comment") for (const [, number] of text.matchAll(/\$(\d+)/g)) used.add(Number(number) - 1);
  const unused = params.findIndex((_, index) => !used.has(index));
  if (unused >= 0)
    throw refuse(
      `The query has no place for its value ${unused + 1}. Write $${unused + 1} where it belongs, outside any quotes.`,
    );
  return statements;
}
