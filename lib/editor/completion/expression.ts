// Completion of JavaScript between a template's braces. The TypeScript service gives the rows.
import { scanExpression } from "@/lib/flow/expression-syntax";
import { cached } from "@/lib/flow/lazy";
import { LUXON_NAMES } from "@/lib/script/expressions";
import type { ScopeName } from "../shapes/shape";
import { declareEnvironment } from "./declarations";
import { isKeyword } from "./names";
import { RANK, type Suggestion } from "./suggestion";
import type { ScriptText } from "./typescript/project";

export type CompleteScript = (script: ScriptText, offset: number) => Promise<Suggestion[]>;

/** Where the placeholder that is still open at `offset` has its content. */
export function openPlaceholderAt(text: string, offset: number): number | undefined {
  const before = text.slice(0, offset);
  const start = before.lastIndexOf("{{") + 2;
  if (start < 2) return undefined;
  const { tokens, close } = scanExpression(before, start);
  return close !== undefined || before.includes("}", tokens.at(-1)?.end ?? start) ? undefined : start;
}

const environmentOf = cached((names: readonly ScopeName[]) => ({
  names: names.filter(({ name }) => name !== "secrets" && !isKeyword(name)),
}));

// Luxon's types are fetched only for a script that imports it.
const WITH_LUXON = 'import { DateTime } from "luxon"; const $now = DateTime.now();\n(';
const WITHOUT_LUXON = "let DateTime, $now;\n(";

/** What may follow at `offset`, in the expression that begins at `start`. */
export async function completeExpression(
  text: string,
  { start, offset }: { start: number; offset: number },
  names: readonly ScopeName[],
  complete: CompleteScript,
): Promise<Suggestion[]> {
  const typed = text.slice(start, offset);
  const header = LUXON_NAMES.some((name) => typed.includes(name)) ? WITH_LUXON : WITHOUT_LUXON;
  const code = header + typed;
  const declarations = declareEnvironment(environmentOf(names), code);
  const rows = await complete({ language: "javascript", code, declarations, network: false }, code.length);
  const to = offset + (/^[\p{ID_Continue}$]*/u.exec(text.slice(offset))?.[0].length ?? 0);
  // The service sorts by the alphabet, which would put `$steps` ahead of `input`.
  const places = new Map(/[.["']\s*[\p{ID_Continue}$]*$/u.test(typed) ? [] : names.map(({ name }, at) => [name, at]));
  const placeOf = ({ label }: Suggestion) => places.get(label) ?? names.length;
  return rows
    .filter(({ rank }) => rank < RANK.keyword)
    .map((row) => ({ ...row, from: row.from - header.length + start, to }))
    .sort((a, b) => a.rank - b.rank || placeOf(a) - placeOf(b));
}
