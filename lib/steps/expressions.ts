// The expressions in a step's fields. They are evaluated ahead of the step, so filling a field never waits.
import { namesInExpression } from "@/lib/flow/expression-syntax";
import { formatPath, type Json, type JsonDraft, type JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { mapTemplates, parseTemplate, stringsIn } from "@/lib/flow/template-syntax";
import { expressionScript } from "@/lib/script/expressions";
import type { StepDefinition } from "./define-step";
import { fieldApplies, fieldsOf, isTemplated } from "./field";

export interface Expression {
  /** With its braces. Its value is kept under this. */
  source: string;
  code: string;
  /** Its field, and the keys that lead to it there. */
  place: string;
}

export interface Expressions {
  /** The fields to fill. They differ from those given only by comments. */
  config: JsonObject;
  list: Expression[];
  /** Every name that they mention. */
  names: string[];
  ownVariablesOnly: boolean;
  script(): ReturnType<typeof expressionScript>;
}

const GIVES_ANOTHER_VALUE = /random|uuid/i;

/** `undefined` if the fields hold only text and paths. */
export function findExpressions(
  config: JsonObject,
  fields: readonly { name: string; ownVariablesOnly?: boolean }[],
): Expressions | undefined {
  const found = new Map<string, Expression>();
  const changed: JsonDraft = {};
  let ownVariablesOnly = false;
  for (const field of fields) {
    const value: Json | undefined = config[field.name];
    if (value === undefined || !stringsIn(value).some((text) => text.includes("{{"))) continue;
    changed[field.name] = mapTemplates(value, (text, path) => {
      const parts = parseTemplate(text).map((part) => {
        if (typeof part === "string") return part;
        const { code } = part;
        if (code === undefined) return part.source;
        // Two fields that each ask for a new id must get two, so a comment tells the second apart.
        const isRepeated = found.has(part.source) && GIVES_ANOTHER_VALUE.test(code);
        const source = isRepeated ? `{{${code} /* ${found.size + 1} */}}` : part.source;
        if (!found.has(source)) found.set(source, { source, code, place: formatPath([field.name, ...path]) });
        ownVariablesOnly ||= field.ownVariablesOnly ?? false;
        return source;
      });
      return parts.join("");
    });
  }
  if (found.size === 0) return undefined;
  const list = [...found.values()];
  const codes = list.map(({ code }) => code);
  const names = [...new Set(codes.flatMap(namesInExpression))];
  const script = lazy(() => expressionScript(codes, names));
  return { config: { ...config, ...changed }, list, names, ownVariablesOnly, script };
}

const known = new WeakMap<object, Expressions | undefined>();

/** Those of a kind's fields that apply. `config` has its defaults filled in. */
export function expressionsIn(definition: StepDefinition, given: unknown): Expressions | undefined {
  const config = given as JsonObject;
  if (!known.has(config)) {
    const fields = fieldsOf(definition.config).filter((field) => isTemplated(field) && fieldApplies(field, config));
    known.set(config, findExpressions(config, fields));
  }
  return known.get(config);
}
