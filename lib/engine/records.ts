import type { StepRecord, StepStatus } from "@/lib/flow/record";
import type { StepReport } from "@/lib/steps/define-step";

export const emptyReport = (): StepReport => ({
  logs: [],
  warnings: [],
  stats: { cpuTimeMs: 0, wallTimeMs: 0, fetchCount: 0, dbQueryCount: 0 },
});

/** The record of a step that made no attempt. */
export const idleRecord = (status: StepStatus, fields?: Partial<StepRecord>): StepRecord => ({
  status,
  output: null,
  error: null,
  attempts: 0,
  ...emptyReport(),
  ...fields,
});
