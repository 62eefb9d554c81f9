// Users' code is parsed by the sandbox that would run it, so this check is apart from `validateFlow` and is handed a way in.
import type { Failure } from "@/lib/flow/failure";
import type { Json, JsonObject } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import { BRACES_HINT, placeholdersIn, shortSource } from "@/lib/flow/template-syntax";
import { configOf, definitionOf } from "@/lib/steps";
import type { ConfigProblem, Snippet } from "@/lib/steps/define-step";
import { fieldApplies, fieldsOf, isTemplated, type Control } from "@/lib/steps/field";
import { problemAt, type Problem } from "./problem";
import { enabledSteps, fallbackSteps, inFallback } from "./validate";

export const SYNTAX_ERROR = "SYNTAX_ERROR";

/** Says why the code cannot start, if it cannot. It runs none of it. */
export type Parse = (snippet: Omit<Snippet, "field">) => Promise<Failure | undefined>;

/** The code that a field with this control holds. */
const CODE_IN: Partial<Record<Control, (text: string) => Omit<Snippet, "field">[]>> = {
  javascript: (code) => [{ language: "javascript", code, isExpression: true }],
  jsonata: (code) => [{ language: "jsonata", code }],
};

const inTemplates = (field: string, value: Json | undefined): Snippet[] =>
  placeholdersIn(value).flatMap(({ code, source }) =>
    code === undefined
      ? []
      : { field, language: "javascript", code, isExpression: true, part: shortSource(source), advice: BRACES_HINT },
  );

function ownSnippets(step: Step): Snippet[] {
  const definition = definitionOf(step);
  const config = configOf(step) as JsonObject;
  const inFields = fieldsOf(definition.config).flatMap((field) => {
    const text = config[field.name];
    if (typeof text !== "string" || !fieldApplies(field, config)) return [];
    return (CODE_IN[field.control]?.(text) ?? []).map((snippet) => ({ ...snippet, field: field.name }));
  });
  const templated = fieldsOf(definition.config).filter((field) => isTemplated(field) && fieldApplies(field, config));
  const expressions = templated.flatMap(({ name }) => inTemplates(name, config[name]));
  return [...inFields, ...expressions, ...(definition.snippets?.(config) ?? [])].filter(({ code }) => code.trim());
}

/** All the code in a step. What only a fallback would run has that fallback's number. */
export const snippetsOf = cached((step: Step): (Snippet & { fallback?: number })[] => {
  const own = ownSnippets(step);
  const isNew = (snippet: Snippet) => !own.some((one) => JSON.stringify(one) === JSON.stringify(snippet));
  return [
    ...own,
    ...fallbackSteps(step).flatMap(({ number, step }) =>
      ownSnippets(step)
        .filter(isNew)
        .map((snippet) => ({ ...snippet, fallback: number })),
    ),
  ];
});

export const describeSyntaxFault = ({ message, line }: Failure): string =>
  line ? `Line ${line}: ${message}` : message;

/** An error for each piece of the flow's code that cannot start. */
export async function syntaxProblems(flow: Flow, parse: Parse): Promise<Problem[]> {
  const found = enabledSteps(flow).flatMap(({ step }) =>
    snippetsOf(step).map(async ({ field, part, advice, fallback, ...snippet }) => {
      const fault = await parse(snippet);
      if (!fault) return [];
      const message = snippet.isExpression && !snippet.code.includes("\n") ? fault.message : describeSyntaxFault(fault);
      const problem: ConfigProblem = {
        code: SYNTAX_ERROR,
        severity: "error",
        field,
        message: `${part ? `${part}: ` : ""}${message}${advice ? `. ${advice}` : ""}`,
      };
      return problemAt(step.key, fallback ? inFallback(fallback, problem) : problem);
    }),
  );
  return (await Promise.all(found)).flat();
}
