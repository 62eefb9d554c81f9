import { allSteps, bodyOf, findStep, isTrigger, visibleSteps } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { RunMode } from "@/lib/flow/record";
import { sampleFor } from "@/lib/flow/sample";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";

export type TestMode = Exclude<RunMode, "flow">;

/** A step under test, at one moment. */
export interface Subject {
  flow: Flow;
  step: Step;
  mode: TestMode;
  ctx: InputCtx;
  /** All that decides what the step reads. It stays the same array for as long as that does not change. */
  upstream: readonly unknown[];
}

export const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);

/** What of a step affects a run, which its position does not. An edit leaves the other parts as the same objects. */
export const behaviourOf = (step: Step): unknown[] => [
  step.key,
  step.config,
  step.pinned,
  step.disabled,
  step.onError,
  step.outputVariable,
];

/** The parts of a flow that come before a step. */
export function partsBefore(flow: Flow, key: string): unknown[] {
  const { graph = flow, loops = [] } = findStep(flow, key) ?? {};
  // A loop's config is new after any edit inside it, so only its own settings count.
  const settings = loops.flatMap(({ config: { body, ...own } }) => Object.values(own));
  return [flow.variables, flow.edges, graph.edges, ...settings, ...visibleSteps(flow, key).flatMap(behaviourOf)];
}

/** Whether a run of `flow` in `mode` tested just what the subject is now. */
export function ranSubject({ flow, mode }: { flow: Flow; mode: RunMode }, subject: Subject): boolean {
  if ((mode === "flow" ? "previous" : mode) !== subject.mode) return false;
  if (flow === subject.flow) return true;
  const { key } = subject.step;
  const step = findStep(flow, key)?.step;
  const partsOf = (whole: Flow, one: Step) => [
    ...behaviourOf(one),
    ...partsBefore(whole, key),
    sampleFor(whole, { mode, step: key }),
  ];
  return step !== undefined && sameItems(partsOf(flow, step), partsOf(subject.flow, subject.step));
}

/** Whether a step, and all that it reads from, has the settings that it had in `ran`. The run's input does not count. */
export function isUnchanged(ran: Flow, flow: Flow, key: string): boolean {
  function settingsIn(whole: Flow) {
    const steps = [...visibleSteps(whole, key), findStep(whole, key)?.step].flatMap((step) =>
      step && !isTrigger(step) ? step : [],
    );
    const withInner = allSteps({ steps, edges: [] }).map(({ step }) => {
      const body = bodyOf(step);
      return [step.key, step.disabled ?? false, body ? { ...step.config, body: body.edges } : step.config];
    });
    return [whole.variables ?? [], withInner] as Json;
  }
  return jsonEqual(settingsIn(ran), settingsIn(flow));
}
