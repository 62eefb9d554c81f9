import { linksAround } from "@/lib/engine/links";
import { idleRecord } from "@/lib/engine/records";
import { samplePass } from "@/lib/engine/seen";
import { startScope } from "@/lib/engine/start-scope";
import { edgesBy, findStep, isTrigger, visibleSteps } from "@/lib/flow/graph";
import type { Json, JsonDraft } from "@/lib/flow/json";
import type { StepRecord } from "@/lib/flow/record";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import { narrowScope, withExpressions, type Finished, type Scope } from "@/lib/flow/scope";
import { configOf, definitionOf } from "@/lib/steps";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import { triggerOutput } from "@/lib/steps/trigger/output";
import { sampleOf } from "./samples";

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
  { withSamples = false } = {},
): Scope {
  const start = startScope(flow, ctx);
  const state: JsonDraft = { ...start.state };
  const outputs = new Map<string, Json>();
  /** What its edges bring a step, if it has any. */
  function carriedTo(to: string): Json | undefined {
    const edges = edgesBy(findStep(flow, to)?.graph ?? flow, "to").get(to) ?? [];
    const parents = new Map(edges.map(({ from }) => [from, outputs.get(from) ?? null]));
    return parents.size > 1 ? Object.fromEntries(parents) : [...parents.values()][0];
  }
  const ancestors: Finished[] = [];
  for (const step of visibleSteps(flow, key)) {
    const found = recordOf(step.key);
    const record = found?.status === "succeeded" ? found : idleRecord("succeeded");
    for (const name of definitionOf(step).writes?.(configOf(step)) ?? [])
      state[name] = record.appended?.[name] ?? record.wrote?.[name] ?? null;
    const passesOn = record !== found && (step.disabled || definitionOf(step).passesOn);
    const recorded = passesOn ? (carriedTo(step.key) ?? null) : record.output;
    const own = isTrigger(step) ? triggerOutput(configOf(step) as TriggerConfig, start) : recorded;
    const seen = () => reaching(step.key, { ...start, state: { ...state }, ancestors: [...ancestors] });
    const sample = withSamples ? sampleOf(flow, step, record, key, seen) : undefined;
    const given = step.pinned ? step.pinned.output : (sample ?? own);
    outputs.set(step.key, given);
    ancestors.push({ step, record: { ...record, output: given }, ...(sample !== undefined && { isSample: true }) });
  }

  function reaching(to: string, scope: Scope): Scope {
    const lastOutput = carriedTo(to);
    return lastOutput === undefined ? scope : { ...scope, lastOutput };
  }
  const loops = findStep(flow, key)?.loops ?? [];
  const outermost: Scope = { ...start, state, ancestors, links: linksAround(flow, key) };
  return reaching(
    key,
    loops.reduce(
      (outer, loop) =>
        insideLoop(loop, withExpressions(reaching(loop.key, outer), recordOf(loop.key)?.expressions), ctx),
      outermost,
    ),
  );
}
