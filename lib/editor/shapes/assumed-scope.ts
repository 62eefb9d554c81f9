import { idleRecord } from "@/lib/engine/records";
import { samplePass } from "@/lib/engine/seen";
import { startScope } from "@/lib/engine/start-scope";
import { findStep, isTrigger, visibleSteps } from "@/lib/flow/graph";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { StepRecord } from "@/lib/flow/record";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import { narrowScope, type Finished, type Scope } from "@/lib/flow/scope";
import { configOf, definitionOf } from "@/lib/steps";

function insideLoop(loop: Step, scope: Scope, ctx: InputCtx): Scope {
  try {
    return narrowScope(scope, samplePass(loop, scope, ctx));
  } catch {
    // Its list is not known yet, but `item` and `index` are still names.
    return narrowScope(scope, { item: null, index: 0, lastOutput: null, state: scope.state });
  }
}

/**
 * What a step would see, pieced together from pins and from whatever records there are, with `null` for the rest.
 * Unlike the engine's scope, there is one even when an earlier step fails or a branch is not taken.
 */
export function assumedScope(
  flow: Flow,
  key: string,
  ctx: InputCtx,
  recordOf: (key: string) => StepRecord | undefined,
): Scope {
  const start = startScope(flow, ctx);
  const state: JsonObject = { ...start.state };
  const ancestors = visibleSteps(flow, key).map((step): Finished => {
    const found = recordOf(step.key);
    const record = found?.status === "succeeded" ? found : idleRecord("succeeded");
    for (const name of definitionOf(step).writes?.(configOf(step)) ?? []) state[name] = record.wrote?.[name] ?? null;
    const given = step.pinned ? step.pinned.output : isTrigger(step) ? start.input : record.output;
    return { step, record: { ...record, output: given } };
  });

  const { graph = flow, loops = [] } = findStep(flow, key) ?? {};
  const outputs = new Map(ancestors.map(({ step, record }) => [step.key, record.output]));
  const parents = graph.edges
    .filter(({ to }) => to === key)
    .map(({ from }): [string, Json] => [from, outputs.get(from) ?? null]);
  const scope = loops.reduce((outer, loop) => insideLoop(loop, outer, ctx), { ...start, state, ancestors } as Scope);
  const [first, ...others] = parents;
  return {
    ...scope,
    lastOutput: !first ? scope.lastOutput : others.length > 0 ? Object.fromEntries(parents) : first[1],
  };
}
