import { namesInExpression } from "@/lib/flow/expression-syntax";
import type { Failure } from "@/lib/flow/failure";
import { foreignNameHint } from "@/lib/flow/foreign-names";
import type { Json, JsonObject } from "@/lib/flow/json";
import { TEMPLATE_ROOTS } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { StepError, stepError } from "@/lib/flow/step-error";
import { lookUp } from "@/lib/flow/template";
import { shortSource } from "@/lib/flow/template-syntax";
import { LUXON_NAMES } from "@/lib/script/expressions";
import type { Expression, Expressions } from "./expressions";
import { runScript, type ScriptContext } from "./run-script";

const EXPRESSION_LIMITS = { timeoutMs: 5000, memoryMb: 256 };

export const SECRETS_MESSAGE =
  "An expression cannot read secrets. Give the secret a placeholder of its own, as in {{secrets.NAME}}.";

const VARIABLES = "$variables";

/**
 * Bare names are spread, so that a field of the input cannot hide one of JavaScript's globals. Each is looked up only
 * if the sandbox asks for it: many are parameters, and a look-up goes through all earlier steps.
 */
function namesFor({ names, ownVariablesOnly }: Expressions, scope: Scope): JsonObject {
  const variables = {};
  const roots = { [VARIABLES]: variables };
  for (const name of names.filter((name) => name !== VARIABLES && !LUXON_NAMES.includes(name))) {
    const get = () => lookUp([name], scope, { ownVariablesOnly });
    const holder = TEMPLATE_ROOTS.some((root) => root === name) ? roots : variables;
    Object.defineProperty(holder, name, { get, enumerable: true });
  }
  return roots;
}

function nameHint(code: string, message: string): string {
  const missing = /^ReferenceError: '?([\w$]+)'? is not defined/.exec(message)?.[1];
  const foreign = missing && foreignNameHint(missing);
  if (foreign) return `. ${foreign}`;
  // In `headers.x-id.trim()`, JavaScript subtracts `id`.
  const key = missing && new RegExp(`\\.(\\w+(?:-\\w+)*-${missing}\\b(?:-\\w+)*)`).exec(code)?.[1];
  return key ? `. In an expression, a key with a dash needs brackets: ["${key}"].` : "";
}

function blame({ line = 0, column, ...failure }: Failure, list: Expression[], lines: number[]): Failure {
  const one = list.length === 1 ? list[0] : list[lines.findLastIndex((first) => first <= line)];
  const subject = one
    ? `In ${one.place}, ${shortSource(one.source)}`
    : `An expression in ${[...new Set(list.map(({ place }) => place))].slice(0, 10).join(", ")}`;
  const cause = failure.message.replace(/^The script\b/, "It") + nameHint(one?.code ?? "", failure.message);
  // What an expression throws comes of its input, as a missing path does, so no retry would help.
  const reason = failure.reason === "exception" ? "template" : failure.reason;
  return { ...failure, reason, message: `${subject} failed. ${cause}`, stack: "" };
}

const refuseCall = () => Promise.reject(new Error("An expression cannot call out. Use a Code step."));

/** Gives what `Scope.expressions` holds, in one trip to the sandbox. */
export async function evaluateExpressions(
  context: ScriptContext,
  expressions: Expressions,
  scope: Scope,
): Promise<JsonObject> {
  const { list, names } = expressions;
  const prying = names.includes("secrets") && list.find(({ code }) => namesInExpression(code).includes("secrets"));
  if (prying)
    throw stepError("template", `In ${prying.place}, ${shortSource(prying.source)} failed. ${SECRETS_MESSAGE}`);
  const { source, lines } = expressions.script();
  const job = { source, names: namesFor(expressions, scope), spread: VARIABLES, limits: EXPRESSION_LIMITS };
  // Even what every script is granted is kept from it: filling a field changes nothing.
  const withBridge: ScriptContext["withBridge"] = (grant, run) =>
    context.withBridge(grant, (_bridge, repeat) => run(refuseCall, repeat));
  try {
    const { value } = await runScript(
      { ...context, withBridge },
      { ...job, runtime: "quickjs", features: { internal: true } },
    );
    return Object.fromEntries(list.map(({ source }, at) => [source, (value as Json[])[at] ?? null]));
  } catch (error) {
    throw error instanceof StepError ? new StepError(blame(error.failure, list, lines)) : error;
  }
}
