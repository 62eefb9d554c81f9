import { isTrigger, triggerOf } from "./graph";
import type { Json } from "./json";
import type { Flow } from "./schema";

/** The Input ctx that is saved in a flow. */
export const sampleOf = (flow: Flow): Json | undefined => triggerOf(flow)?.config.sample;

export function withSample(flow: Flow, sample: Json | undefined): Flow {
  const steps = flow.steps.map((step) => {
    if (!isTrigger(step)) return step;
    const { sample: replaced, ...config } = step.config;
    return { ...step, config: sample === undefined ? config : { ...config, sample } };
  });
  return { ...flow, steps };
}
