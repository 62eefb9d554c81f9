import type { PassRecord, StepRecord, StepRecords } from "@/lib/flow/record";
import type { RunStep, RunSteps } from "@/lib/sdk";

export const hasFailure = ({ steps }: PassRecord): boolean =>
  Object.values(steps).some(
    ({ status, passes, failedPasses }) => status === "failed" || failedPasses?.length || passes?.some(hasFailure),
  );

const passSummary = (passes: PassRecord[]) => ({
  passCount: passes.length,
  failedPasses: passes.filter(hasFailure).map(({ index }) => index),
});

/** A record as the API gives it: a loop's has a summary of its passes, and the passes themselves if they are wanted. */
export function presentStep(record: StepRecord, withPasses: boolean): RunStep {
  if (!record.passes && !record.calls) return record;
  const { passes, calls, ...rest } = record;
  if (!passes) return rest;
  return {
    ...rest,
    ...passSummary(passes),
    ...(withPasses && { passes: passes.map(({ index, steps }) => ({ index, steps: presentSteps(steps, true) })) }),
  };
}

export const presentSteps = (steps: StepRecords, withPasses: boolean): RunSteps =>
  Object.fromEntries(Object.entries(steps).map(([key, record]) => [key, presentStep(record, withPasses)]));
