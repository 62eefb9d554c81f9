import type { TargetKind } from "@/lib/actions/targets";
import { allSteps } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";
import { configOf, definitionOf } from "@/lib/steps";
import type { Surroundings } from "@/lib/steps/define-step";

/** Something outside the flow that its runs may touch. */
export interface Reach {
  kind: TargetKind;
  name: string;
  /** The keys of the steps that may. */
  steps: string[];
}

/** A fallback runs with its own settings laid over the step's. */
export const configsOf = ({ config, onError }: Step): JsonObject[] => [
  config,
  ...(onError?.fallbacks ?? []).flatMap((fallback) =>
    "config" in fallback ? [{ ...config, ...fallback.config }] : [],
  ),
];

export const varsOf = ({ variables = [] }: Flow): JsonObject =>
  Object.fromEntries(variables.map(({ name, value }) => [name, value]));

/** What a step may touch with any of its fallbacks, whether or not it is disabled. */
export function stepReach(step: Step, project: Surroundings) {
  const definition = definitionOf(step);
  const fallbacks = configsOf(step)
    .slice(1)
    .map((config) => definition.config.parse(config));
  return [configOf(step), ...fallbacks].flatMap((config) => definition.reach(config, project));
}

/** All that a flow names outside itself, by kind and name. Disabled steps reach nothing. */
export function reachOf(flow: Flow, scripts?: Surroundings["scripts"]): Map<string, Reach> {
  const project = { vars: varsOf(flow), scripts };
  const found = new Map<string, Reach>();
  for (const { step, loops } of allSteps(flow)) {
    if ([step, ...loops].some(({ disabled }) => disabled)) continue;
    for (const [kind, name] of stepReach(step, project)) {
      const reach = found.get(`${kind} ${name}`) ?? { kind, name, steps: [] };
      if (reach.steps.at(-1) !== step.key) reach.steps.push(step.key);
      found.set(`${kind} ${name}`, reach);
    }
  }
  return found;
}
