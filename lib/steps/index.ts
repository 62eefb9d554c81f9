import { ERROR_PORT, isTrigger, OUT_PORT } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { agent } from "./agent";
import { api } from "./api";
import { approval } from "./approval";
import { callback } from "./callback";
import { code } from "./code";
import { condition } from "./condition";
import type { StepDefinition } from "./define-step";
import { email } from "./email";
import { expression } from "./expression";
import { expressionsIn, type Expressions } from "./expressions";
import { subFlow } from "./flow";
import { http } from "./http";
import { loop } from "./loop";
import { newItems } from "./new-items";
import { readFileStep } from "./read-file";
import { respond } from "./respond";
import { setState } from "./set-state";
import { sql } from "./sql";
import { switchStep } from "./switch";
import { trigger } from "./trigger";
import { wait } from "./wait";
import { writeFileStep } from "./write-file";

/** In the palette's order, each under the name that the flow builder gives it. */
export const KINDS = {
  trigger,
  code,
  setState,
  newItems,
  readFile: readFileStep,
  writeFile: writeFileStep,
  http,
  api,
  sql,
  email,
  condition,
  switch: switchStep,
  expression,
  loop,
  flow: subFlow,
  respond,
  agent,
  wait,
  approval,
  callback,
};

export const STEP_KINDS: readonly StepDefinition[] = Object.values(KINDS);

export const findKind = (kind: string): StepDefinition | undefined =>
  STEP_KINDS.find((definition) => definition.kind === kind);

// The rest take steps of a loaded flow, whose kinds and configs are known to be valid.

export function definitionOf({ kind }: Pick<Step, "kind">): StepDefinition {
  const definition = findKind(kind);
  if (!definition) throw new Error(`There is no step kind "${kind}".`);
  return definition;
}

/** The step's config with its defaults filled in, to hand to its definition's methods. */
export const configOf = cached((step: Step): unknown => definitionOf(step).config.parse(step.config));

/** Those that are evaluated before the step runs. A trigger's belong to the call, and not to the run. */
export const expressionsOf = (step: Step, config = configOf(step)): Expressions | undefined =>
  isTrigger(step) ? undefined : expressionsIn(definitionOf(step), config);

/** The config whose placeholders `Scope.expressions` has values for. */
export const configToFill = (step: Step): unknown => expressionsOf(step)?.config ?? configOf(step);

/** What the step sent, rebuilt from what it saw, so a real run pays nothing for it and stores no secret. */
export function sentBy(step: Step, scope: Scope, limits: SizeLimits): JsonObject | undefined {
  try {
    return definitionOf(step).sends?.(configToFill(step), scope, limits);
  } catch {
    // The step failed on the same template, and sent nothing.
    return undefined;
  }
}

export const summaryOf = (step: Step, flowName?: string): string =>
  definitionOf(step).summary(configOf(step), flowName);

/** The ports that the step leaves by when it works. */
export const outPortsOf = (step: Step): string[] => definitionOf(step).ports?.(configOf(step)) ?? [OUT_PORT];

export const portsOf = (step: Step): string[] =>
  isTrigger(step) ? outPortsOf(step) : [...outPortsOf(step), ERROR_PORT];

export const errorActionOf = (step: Step) =>
  step.onError?.action ?? definitionOf(step).defaultAction?.(configOf(step)) ?? "stop";
