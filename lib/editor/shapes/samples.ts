// Stand-ins for what a step has not given: an approval that nobody has answered, or a poll that found nothing new.
import { edgesBy, findStep, portOf, visibleSteps } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import type { StepRecord } from "@/lib/flow/record";
import type { Flow, Step } from "@/lib/flow/schema";
import { withExpressions, type Finished, type Scope } from "@/lib/flow/scope";
import { configToFill, definitionOf, outPortsOf } from "@/lib/steps";

function leadsTo(flow: Flow, from: string, port: string | undefined, key: string): boolean {
  const onPath = [...visibleSteps(flow, key), ...(findStep(flow, key)?.loops ?? []), { key }];
  const edges = edgesBy(findStep(flow, from)?.graph ?? flow, "from").get(from) ?? [];
  return edges.some((edge) => portOf(edge) === port && onPath.some((one) => one.key === edge.to));
}

/** What `step` could bring the later step `key`, unless its record already does. `seen` gives the scope of `step`. */
export function sampleOf(flow: Flow, step: Step, record: StepRecord, key: string, seen: () => Scope): Json | undefined {
  const { sampleOutput } = definitionOf(step);
  if (!sampleOutput || step.pinned || step.disabled || leadsTo(flow, step.key, record.port, key)) return undefined;
  try {
    return sampleOutput(configToFill(step), withExpressions(seen(), record.expressions));
  } catch {
    // What it reads is not known either.
    return undefined;
  }
}

/** The earlier step that keeps the preview from `key`, if pinning its sample would let it through. */
export const sampleToPin = (flow: Flow, key: string, scope?: Scope, blockerKey?: string): Finished | undefined =>
  scope?.ancestors.find(
    ({ step, record, isSample }) =>
      isSample &&
      (blockerKey ? step.key === blockerKey : record.port !== undefined) &&
      leadsTo(flow, step.key, outPortsOf(step)[0], key),
  );
