// When a step's expressions are evaluated, and how their values are found again.
import type { JsonObject } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import { withExpressions, type Scope } from "@/lib/flow/scope";
import { bodyOf } from "@/lib/flow/graph";
import type { Host } from "@/lib/host";
import { expressionsOf } from "@/lib/steps";
import type { StepContext } from "@/lib/steps/define-step";
import { evaluateExpressions } from "@/lib/steps/evaluate-expressions";
import type { Expressions } from "@/lib/steps/expressions";
import { emptyReport } from "./records";

/** The verdict that comes before a loop's first pass. */
const BEFORE_PASSES = -1;
const MAY_VARY = /Date|\$now|random|uuid|performance/i;

const holdsAll = (values: JsonObject | undefined, { list }: Expressions): values is JsonObject =>
  values !== undefined && list.every(({ source }) => Object.hasOwn(values, source));

/**
 * The context in which a kind fills its fields. `earlier` is shared by the step's tries, so that a retry sends the
 * same request, with the same new id in it.
 */
export async function withValues(
  context: StepContext<unknown>,
  expressions: Expressions,
  earlier: Map<Expressions, JsonObject>,
): Promise<StepContext<unknown>> {
  const evaluate = async () => earlier.get(expressions) ?? evaluateExpressions(context, expressions, context.scope);
  // A loop that starts again finds its finished passes by their numbers, so it must have the very same list.
  const isJournalled = bodyOf(context.step) && expressions.list.some(({ code }) => MAY_VARY.test(code));
  const decided = isJournalled ? await context.decide(BEFORE_PASSES, evaluate) : undefined;
  const values = holdsAll(decided, expressions) ? decided : await evaluate();
  earlier.set(expressions, values);
  return { ...context, config: expressions.config, scope: withExpressions(context.scope, values) };
}

/** For expressions that belong to no running step. Nothing of their script is recorded. */
export function evaluateApart(
  { host, key, signal }: { host: Pick<Host, "runScript" | "repeat">; key: string; signal: AbortSignal },
  expressions: Expressions,
  scope: Scope,
): Promise<JsonObject> {
  const place = { key, passes: [] };
  const withBridge: StepContext<unknown>["withBridge"] = (_grant, run) =>
    run(() => Promise.resolve(null), host.repeat?.(place, 0));
  return evaluateExpressions({ place, host, signal, report: emptyReport(), withBridge }, expressions, scope);
}

/** For a loop of which one pass is tested. It keeps the values of an earlier run, unless it has been edited since. */
export async function loopValues(
  { host, signal }: { host: Host; signal: AbortSignal },
  loop: Step,
  scope: Scope,
  recorded?: JsonObject,
): Promise<JsonObject | undefined> {
  const expressions = expressionsOf(loop);
  if (!expressions || holdsAll(recorded, expressions)) return recorded;
  return evaluateApart({ host, key: loop.key, signal }, expressions, scope);
}
