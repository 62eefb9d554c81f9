// Just enough of SQL to tell code from quotes and comments. No value is ever written into SQL, so nothing rests on it for safety.
import type { SQL_TYPES } from "./connection-types";

export type SqlDialect = (typeof SQL_TYPES)[number];

export interface SqlToken {
  /** `name` is one in quotes. */
  kind: "comment" | "text" | "name" | "parameter" | "word" | "mark";
  text: string;
  start: number;
}

/** One that is never closed runs to the end. */
const plain = (quote: string) => `${quote}[^${quote}]*(?:${quote}${quote}[^${quote}]*)*${quote}?`;
const escaped = (quote: string) =>
  String.raw`${quote}[^${quote}\\]*(?:(?:${quote}${quote}|\\[^]?)[^${quote}\\]*)*${quote}?`;

const KINDS = ["comment", "text", "name", "parameter", "word", "mark"] as const;
const WORD = String.raw`[\p{ID_Continue}$]`;
const pattern = (comment: string, text: string, name: string, parameter: string) =>
  new RegExp(String.raw`(${comment})|(${text})|(${name})|(${parameter})|(${WORD}+)|(<>|!=|<=|>=|::|\S)`, "gu");

const NUMBERED = String.raw`\$\d+(?!${WORD})`;
const DOLLARS = String.raw`(?<tag>\$(?:[\p{ID_Start}_]\p{ID_Continue}*)?\$)[^]*?(?:\k<tag>|$)`;

const PATTERNS: Record<SqlDialect, RegExp> = {
  postgres: pattern(String.raw`--[^\r\n]*|/\*`, `[eE]${escaped("'")}|${plain("'")}|${DOLLARS}`, plain('"'), NUMBERED),
  // What opens with /*! is run.
  mysql: pattern(
    String.raw`(?:--(?!\S)|#)[^\n]*|/\*(?!M?!)[^]*?(?:\*/|$)`,
    `()(?:${escaped("'")}|${escaped('"')})`,
    plain("`"),
    String.raw`${NUMBERED}|\?`,
  ),
};
/** The third group is the tag of a text in dollars. */
const GROUPS = [1, 2, 4, 5, 6, 7];

/** PostgreSQL's comments nest. */
function endOfComment(sql: string, from: number): number {
  const marks = Object.assign(/\/\*|\*\//g, { lastIndex: from });
  for (let depth = 0, mark; (mark = marks.exec(sql));) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return sql.length;
}

export function sqlTokens(sql: string, dialect: SqlDialect): SqlToken[] {
  const reader = PATTERNS[dialect];
  const tokens: SqlToken[] = [];
  reader.lastIndex = 0;
  for (let match: RegExpExecArray | null; (match = reader.exec(sql));) {
    const groups = match;
    if (dialect === "postgres" && match[0] === "/*") reader.lastIndex = endOfComment(sql, match.index);
    const kind = KINDS[GROUPS.findIndex((group) => groups[group] !== undefined)] ?? "mark";
    tokens.push({ kind, text: sql.slice(match.index, reader.lastIndex), start: match.index });
  }
  return tokens;
}

export const endOf = ({ start, text }: SqlToken): number => start + text.length;

/** A keyword in lower case, or a mark. */
export const wordOf = (token: SqlToken | undefined): string =>
  token?.kind === "word" || token?.kind === "mark" ? token.text.toLowerCase() : "";
