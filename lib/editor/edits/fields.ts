import { triggerOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import { mapSteps } from "../graphs";

/** Lays `changes` over `target`, where `undefined` removes a field. Gives back `target` when nothing differs. */
export function patch<Target extends object>(target: Target, changes: Partial<Target>): Target {
  if (Object.entries(changes).every(([name, value]) => target[name as keyof Target] === value)) return target;
  return Object.fromEntries(
    Object.entries({ ...target, ...changes }).filter(([, value]) => value !== undefined),
  ) as Target;
}

export const updateFlow = (flow: Flow, changes: Partial<Omit<Flow, "steps" | "edges">>): Flow =>
  patch<Flow>(flow, changes);

/** A key changes through `renameStep`, which also rewrites what refers to it. */
export const updateStep = (flow: Flow, key: string, changes: Partial<Omit<Step, "key" | "kind">>): Flow =>
  mapSteps(flow, (step) => (step.key === key ? patch<Step>(step, changes) : step));

export const updateConfig = (flow: Flow, key: string, changes: Record<string, Json | undefined>): Flow =>
  mapSteps(flow, (step) => (step.key === key ? patch(step, { config: patch(step.config, changes) }) : step));

const NO_CTX: InputCtx = {};

/** The Input ctx, which the trigger keeps. */
export const inputCtxOf = (flow: Flow): InputCtx => (triggerOf(flow)?.config.sample as InputCtx | undefined) ?? NO_CTX;

export function setInputCtx(flow: Flow, ctx: InputCtx | undefined): Flow {
  const trigger = triggerOf(flow);
  if (!trigger) throw new Error("Add a trigger first: it keeps the Input ctx.");
  return updateConfig(flow, trigger.key, { sample: ctx as Json | undefined });
}
