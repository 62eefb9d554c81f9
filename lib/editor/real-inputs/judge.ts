import { recordOf } from "@/lib/engine/frame";
import type { Failure } from "@/lib/flow/failure";
import { jsonEqual } from "@/lib/flow/json";
import type { StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Preview, PreviewOptions } from "@/lib/preview";
import type { Coverage } from "@/lib/script/probe";
import type { RealInput } from "@/lib/sdk/real-inputs";
import { updateStep } from "../edits/fields";
import type { Subject } from "../subject";

/**
 * For an input that succeeded: `same`, `changed` or `broken`. For one that failed: `fixed` or `failing`.
 * `unknown` when the browser cannot tell.
 */
export type Verdict = "same" | "changed" | "broken" | "fixed" | "failing" | "unknown";

export interface Judgement {
  verdict: Verdict;
  error?: Failure;
  coverage?: Coverage;
}

function verdictOf(input: RealInput, step: Step, { output, error }: StepRecord): Verdict {
  if (error && ["needs-server", "unavailable", "cancelled"].includes(error.reason)) return "unknown";
  if (error && input.error) return "failing";
  if (!error && !input.error && jsonEqual(output, input.output)) return "same";
  // The very script that ran goes another way here, as it may on a masked credential or where QuickJS stands in for V8.
  if (step.config.scriptId == null && jsonEqual(step.config, input.config)) return "unknown";
  return error ? "broken" : input.error ? "fixed" : "changed";
}

/** Runs the step as it is now on what it saw, read and was answered then. */
export async function judge(
  preview: Pick<Preview, "run">,
  { flow, step }: Pick<Subject, "flow" | "step">,
  input: RealInput,
  options: Pick<PreviewOptions, "flowId" | "project" | "signal">,
): Promise<Judgement> {
  const { runId, createdAt, version, ctx, calls, readings, attempts } = input;
  // Further tries would only get the same answers again.
  const onError = step.onError && { ...step.onError, retries: Math.min(step.onError.retries ?? 0, attempts - 1) };
  const { steps, coverage } = await preview.run({
    ...options,
    flow: step.pinned || onError ? updateStep(flow, step.key, { pinned: undefined, onError }) : flow,
    step: step.key,
    mode: "node",
    ctx,
    recording: { [step.key]: [{ calls, readings }] },
    info: { runId, startedAt: createdAt, version, environment: "production" },
    coverage: true,
  });
  const record = recordOf(steps, step.key);
  if (!record) return { verdict: "unknown" };
  return { verdict: verdictOf(input, step, record), error: record.error ?? undefined, coverage };
}
