// What is wrong with an HTTP message whatever its templates come to. The functions that fill it are the judges.
import type { Json, JsonObject } from "@/lib/flow/json";
import type { Scope } from "@/lib/flow/scope";
import { StepError } from "@/lib/flow/step-error";
import { fillJson } from "@/lib/flow/template-body";
import { fillHeaders } from "@/lib/flow/template-http";
import { parseTemplate } from "@/lib/flow/template-syntax";
import type { ConfigProblem } from "./define-step";

const NO_DATA: Scope = {
  input: null,
  event: {},
  hasRequest: false,
  lastOutput: null,
  state: {},
  vars: {},
  selection: [],
  ancestors: [],
};

/** Digits fit wherever a placeholder can stand, but for a key. There are as many as it is long, so columns stay true. */
function withStandIns(template: string): string {
  let inQuotes = false;
  const parts = parseTemplate(template).map((part, at, all) => {
    if (typeof part === "string") {
      for (const [token] of part.matchAll(/\\.|"/gs)) if (token === '"') inQuotes = !inQuotes;
      return part;
    }
    const { length } = part.source;
    const next = all[at + 1];
    const isKey = !inQuotes && typeof next === "string" && /^\s*:/.test(next);
    return isKey ? `"${at}"`.padEnd(length) : "1".repeat(length);
  });
  return parts.join("");
}

function refusalOf(field: string, fill: () => unknown): ConfigProblem[] {
  try {
    fill();
    return [];
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    return [{ code: "INVALID_SETTING", field, severity: "error", message: error.message }];
  }
}

export const headerProblems = (headers: JsonObject): ConfigProblem[] =>
  Object.entries(headers).flatMap(([name, value]) =>
    refusalOf("headers", () => fillHeaders({ [name]: typeof value === "string" ? withStandIns(value) : "" }, NO_DATA)),
  );

/** Only JSON that is written as text can be malformed. */
export const jsonBodyProblems = (body: Json | undefined): ConfigProblem[] =>
  typeof body === "string" && !body.trimStart().startsWith("{{")
    ? refusalOf("body", () => fillJson(withStandIns(body), NO_DATA))
    : [];
