import { triggerOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { sampleOf } from "@/lib/flow/sample";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import { mapSteps } from "../graphs";
import { withCaseEdges } from "./cases";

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
  withCaseEdges(
    flow,
    mapSteps(flow, (step) => (step.key === key ? patch(step, { config: patch(step.config, changes) }) : step)),
    key,
  );

const NO_CTX: InputCtx = {};

/** The Input ctx that the steps share. */
export const inputCtxOf = (flow: Flow): InputCtx => sampleOf(flow) ?? NO_CTX;

export function setInputCtx(flow: Flow, ctx: InputCtx | undefined): Flow {
  const trigger = triggerOf(flow);
  if (!trigger) return updateFlow(flow, { sample: ctx });
  return updateConfig(updateFlow(flow, { sample: undefined }), trigger.key, { sample: ctx as Json | undefined });
}

/** After an edit: the Input ctx outlasts a deleted trigger, and passes to the next. */
export function withKeptSample(before: Flow, after: Flow): Flow {
  const hasTrigger = (flow: Flow) => triggerOf(flow) !== undefined;
  return hasTrigger(before) === hasTrigger(after) ? after : setInputCtx(after, sampleOf(after) ?? sampleOf(before));
}
