import { findStep, isTrigger, mapSteps, triggerOf } from "./graph";
import type { Json } from "./json";
import type { RunMode } from "./record";
import type { Flow, InputCtx } from "./schema";

/** The Input ctx that is saved in a flow. */
export const sampleOf = (flow: Flow): InputCtx | undefined =>
  (triggerOf(flow)?.config.sample as InputCtx | undefined) ?? flow.sample;

/** The saved Input ctx for a test. In Node mode a step may have its own. */
export const sampleFor = (flow: Flow, { mode, step = "" }: { mode?: RunMode; step?: string }): InputCtx | undefined =>
  (mode === "node" ? findStep(flow, step)?.step.sample : undefined) ?? sampleOf(flow);

export function withSample({ sample: _replaced, ...flow }: Flow, sample: InputCtx | undefined): Flow {
  if (!triggerOf(flow)) return sample === undefined ? flow : { ...flow, sample };
  const steps = flow.steps.map((step) => {
    if (!isTrigger(step)) return step;
    const { sample: replaced, ...config } = step.config;
    return { ...step, config: sample === undefined ? config : { ...config, sample: sample as Json } };
  });
  return { ...flow, steps };
}

/** A flow without any Input ctx, which no run reads from it. */
export const withoutSamples = (flow: Flow): Flow =>
  mapSteps(withSample(flow, undefined), ({ sample: _dropped, ...step }) => step);
