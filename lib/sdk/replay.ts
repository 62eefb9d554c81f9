import { z } from "zod";
import { flowTestSchema, jsonSchema, type FlowTest } from "@/lib/flow/schema";
import { RUN_SOURCES, type RunSummary } from "./runs";
import { v1, type CallOptions, type Transport } from "./transport";

/** One thing that went differently: the run's ending, a step's requests, a step's result, or how the flow is started. */
export const findingSchema = z.object({
  about: z.enum(["output", "request", "step", "settings"]),
  step: z.string().optional(),
  message: z.string(),
  /** The first few places that differ. An addition has no `before`, and a removal no `after`. */
  changes: z.array(
    z.object({
      path: z.array(z.union([z.string(), z.number()])).readonly(),
      before: jsonSchema.optional(),
      after: jsonSchema.optional(),
    }),
  ),
});
export type Finding = z.infer<typeof findingSchema>;

export const comparisonSchema = z.object({
  /** `incomplete`: the flow asked for something that was not recorded, so it could not be followed to its end. */
  verdict: z.enum(["same", "changed", "incomplete"]),
  findings: z.array(findingSchema),
  /** The paths that were not compared, or only in the part that does not vary. */
  ignored: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;

const draftSchema = z.strictObject({
  /** A flow to use in place of the saved draft. */
  flow: z.unknown().optional(),
});

export const testFlowSchema = draftSchema;

export const testResultSchema = comparisonSchema.extend({
  name: z.string(),
  /** When it differed and still succeeded: the test that expects what happened this time. */
  accepted: flowTestSchema.optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const MAX_REPLAYED_RUNS = 100;

export const replaySchema = draftSchema.extend({
  limit: z.int().min(1).max(MAX_REPLAYED_RUNS).default(20),
  /** Only runs that were started this way. */
  source: z.enum(RUN_SOURCES).optional(),
});

export interface Replayed extends Comparison {
  run: RunSummary;
}

/** `replayed` comes once for each run, newest first. With no `liveVersion`, the draft is compared with the flow as it ran. */
export type ReplayEvent =
  | { type: "replay-started"; count: number; liveVersion: number | null }
  | ({ type: "replayed" } & Replayed)
  | { type: "replay-finished" };

export const replayCalls = ({ data, events }: Transport) => ({
  /** Runs the draft on the flow's latest runs, with what they recorded in place of the world outside. */
  runs: (flowId: string, body: z.input<typeof replaySchema> = {}, options?: CallOptions) =>
    events<ReplayEvent>("POST", v1`/flows/${flowId}/replay`, "replay-finished", { ...options, body }),
  /** Runs the draft's tests. One passes when its verdict is `same`. */
  tests: (flowId: string, body: z.input<typeof testFlowSchema> = {}, options?: CallOptions) =>
    data<TestResult[]>("POST", v1`/flows/${flowId}/test`, { ...options, body }),
  /** A run that succeeded, as an entry for its flow's `tests`. Nothing is saved. */
  toTest: (runId: string, options?: CallOptions) => data<FlowTest>("POST", v1`/runs/${runId}/test`, options),
});
