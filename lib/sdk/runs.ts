import { z } from "zod";
import { failureSchema } from "@/lib/flow/failure";
import { readingsSchema } from "@/lib/flow/readings-schema";
import { RUN_MODES, RUN_STATUSES, type PassRecord, type StepRecord } from "@/lib/flow/record";
import { callSchema, flowSchema, inputCtxSchema, jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import { flagSchema, pageQuerySchema, timeSchema } from "./common";
import { runWaitSchema } from "./waits";

/** What started a run: a person or a token, a trigger, or another flow's `onFailure` or Sub-flow step. */
export const RUN_SOURCES = ["manual", "webhook", "form", "chat", "schedule", "failure", "flow"] as const;
export type RunSource = (typeof RUN_SOURCES)[number];

/** Whether a request from outside started the run, and so may be answered. */
export const hasCaller = (source: RunSource): boolean => source === "webhook" || source === "form" || source === "chat";

/** A loop's record always has `passCount` and `failedPasses`, and has `passes` unless they were declined. */
export interface RunStep extends StepRecord {
  passes?: RunPass[];
  /** Only in a brief run, where a large `output` is `null`: the step to fetch for it. */
  outputIn?: string;
}
export type RunSteps = Record<string, RunStep>;

export interface RunPass extends PassRecord {
  steps: RunSteps;
}

export const runStepSchema: z.ZodType<RunStep> = z.object({
  status: z.enum(["succeeded", "failed", "skipped", "cancelled", "waiting"]),
  output: jsonSchema,
  error: failureSchema.nullable(),
  attempts: z.int(),
  logs: z.array(z.object({ level: z.string(), text: z.string() })),
  warnings: z.array(z.string()),
  stats: z.object({ cpuTimeMs: z.number(), wallTimeMs: z.number(), fetchCount: z.int(), dbQueryCount: z.int() }),
  outputIn: z.string().optional(),
  port: z.string().optional(),
  startedAtMs: z.number().optional(),
  wrote: jsonObjectSchema.optional(),
  appended: jsonObjectSchema.optional(),
  lists: jsonObjectSchema.optional(),
  expressions: jsonObjectSchema.optional(),
  limits: z.object({ timeoutMs: z.number(), memoryMb: z.number(), cpuMs: z.number().optional() }).optional(),
  source: z.enum(["pinned", "recorded"]).optional(),
  readings: z.array(readingsSchema).optional(),
  isInherited: z.boolean().optional(),
  childRunId: z.string().optional(),
  isOutputDropped: z.boolean().optional(),
  passCount: z.int().optional(),
  failedPasses: z.array(z.int()).optional(),
  passes: z.array(z.lazy(() => runPassSchema)).optional(),
});

const runStepsSchema = z.record(z.string(), runStepSchema);
export const runPassSchema: z.ZodType<RunPass> = z.object({ index: z.int(), steps: runStepsSchema });

export const runSummarySchema = z.object({
  id: z.string(),
  /** `null` for an inline flow. */
  flowId: z.string().nullable(),
  flowName: z.string(),
  /** The published version, or `null` for a draft. */
  version: z.int().nullable(),
  source: z.enum(RUN_SOURCES),
  mode: z.enum(RUN_MODES),
  step: z.string().nullable(),
  /** A test of one step, or of a flow that was sent with a `flowId`, as the editor's runs are. */
  isTest: z.boolean(),
  status: z.enum(RUN_STATUSES),
  /** Its `step` is empty when no step is to blame, as when the server stopped. */
  error: failureSchema.extend({ step: z.string() }).nullable(),
  createdAt: timeSchema,
  /** Both are `null` until the run ends. The duration leaves out time spent in the queue. */
  finishedAt: timeSchema.nullable(),
  durationMs: z.number().nullable(),
  /** The failed run that it continues, as a retry or a repeated delivery. */
  retryOf: z.string().optional(),
  /** The latest run that continues it. Once that has succeeded, this one has recovered. */
  lastRetry: z.object({ id: z.string(), status: z.enum(RUN_STATUSES) }).optional(),
  /** In a list: the first few values of its input. */
  inputLine: z.string().optional(),
  /** The run whose Sub-flow step started this one. */
  parentRunId: z.string().optional(),
  /** When it was first suspended, if it ever was. */
  suspendedAt: timeSchema.optional(),
  /** What it waits for, soonest first: one in a list, and up to 100 when the run is read. */
  waits: z.array(runWaitSchema).optional(),
  /** When the first of those is due. */
  wakeAt: timeSchema.optional(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

/** While a run is going, `steps` holds those that have finished. */
export const runSchema = runSummarySchema.extend({
  output: jsonSchema,
  state: jsonObjectSchema,
  steps: runStepsSchema,
  /** Why the caller is given the run's course, and none of its data. */
  withheld: z.string().optional(),
});
export type Run = z.infer<typeof runSchema>;

/** What a webhook's caller was sent. */
export const answerSchema = z.object({
  /** The `respond` step that gave it, or `null` when the trigger did. */
  step: z.string().nullable(),
  status: z.int(),
  headers: z.record(z.string(), z.string()),
  /** For a file, its base64. */
  body: jsonSchema,
});
export type Answer = z.infer<typeof answerSchema>;

/** A run with all that is needed to draw it and to run it again. */
export const runDetailSchema = runSchema.extend({
  flow: flowSchema,
  ctx: inputCtxSchema,
  answer: answerSchema.optional(),
});
export type RunDetail = z.infer<typeof runDetailSchema>;

export const startRunSchema = z
  .strictObject({
    /** With `flowId` too, this flow is run and the run goes into that flow's history. */
    flow: z.unknown().optional(),
    flowId: z.string().optional(),
    ctx: inputCtxSchema.optional(),
    mode: z.enum(RUN_MODES).default("flow"),
    step: z.string().optional(),
    /** In mode `last-run`: the run to use in place of the latest. */
    fromRunId: z.string().optional(),
    /** In mode `last-run`: the pass of each loop around the step, outermost first. */
    fromPasses: z.array(z.int().min(0)).optional(),
    stepTimeoutMs: z.number().positive().optional(),
    wait: z.boolean().default(true),
    /** `false` leaves the passes of loops out of the answer. */
    passes: z.boolean().default(true),
  })
  .refine(({ flow, flowId }) => flow !== undefined || flowId !== undefined, "Give a flow or a flowId");
export type StartRun = z.input<typeof startRunSchema>;

export const runAgainSchema = z.strictObject({
  /** The flow that ran then, the version that is live now, or the saved draft. */
  with: z.enum(["original", "live", "draft"]).default("original"),
  wait: z.boolean().default(true),
});
export type RunAgain = z.input<typeof runAgainSchema>;

export const runRetrySchema = z.strictObject({
  /** The flow that ran then, or the version that is live now. */
  version: z.enum(["same", "live"]).default("same"),
  wait: z.boolean().default(true),
  /** `false` leaves the passes of loops out of the answer. */
  passes: z.boolean().default(true),
});
export type RunRetry = z.input<typeof runRetrySchema>;

/** `brief` leaves out the large outputs of the steps outside loops. */
export const followRunQuerySchema = z.object({ brief: flagSchema.default(false) });
export const readRunQuerySchema = z.strictObject({ ...followRunQuerySchema.shape, passes: flagSchema.default(true) });

/** What one run of a step asked of the world outside, in order, over all its attempts. */
export const stepCallsSchema = z.object({
  step: z.string(),
  /** The pass of each loop around the step, outermost first. Empty for the step that a test is of. */
  passes: z.array(z.int()),
  calls: z.array(callSchema),
  /** The times and random values that may have gone into them. Given for up to 100 passes of a step. */
  readings: z.array(readingsSchema).optional(),
});
export type StepCalls = z.infer<typeof stepCallsSchema>;

export const runCallsQuerySchema = z.strictObject({ step: z.string().optional() });

const queryTimeSchema = z.union([z.iso.datetime({ offset: true }), z.iso.date()], "Expected an ISO date or time");

export const runFilterSchema = z.strictObject({
  flowId: z.string().optional(),
  status: z.enum(RUN_STATUSES).optional(),
  source: z.enum(RUN_SOURCES).optional(),
  mode: z.enum(RUN_MODES).optional(),
  /** Only tests, or none. By default a list has both, and statistics leave tests out. */
  isTest: flagSchema.optional(),
  /** Runs created at or after `since`, and before `until`. */
  since: queryTimeSchema.optional(),
  until: queryTimeSchema.optional(),
});
export type RunFilter = z.infer<typeof runFilterSchema>;

export const MAX_SEARCH_CHARS = 300;

export const runListQuerySchema = runFilterSchema.extend({
  ...pageQuerySchema.shape,
  /** Whole words of the input's values or of the error, all of which a run must have. */
  search: z.string().trim().max(MAX_SEARCH_CHARS).optional(),
});
export type RunListQuery = z.input<typeof runListQuerySchema>;

/** The span is the last 24 hours unless `since` and `until` say otherwise. */
export const runStatsQuerySchema = runFilterSchema.extend({
  buckets: z.coerce.number<number>().int().min(1).max(500).default(24),
});
export type RunStatsQuery = z.input<typeof runStatsQuerySchema>;

const tallySchema = z.object({
  counts: z.record(z.enum(RUN_STATUSES), z.int()),
  /** Over the runs that have ended, and `null` when there are none. */
  meanDurationMs: z.number().nullable(),
  maxDurationMs: z.number().nullable(),
});
export type RunTally = z.infer<typeof tallySchema>;

export const runStatsSchema = z.object({
  bucketMs: z.int(),
  /** Oldest first, empty ones included. */
  buckets: z.array(tallySchema.extend({ start: timeSchema })),
  total: tallySchema,
});
export type RunStats = z.infer<typeof runStatsSchema>;

/**
 * A listener gets the latest event of each step, however late it joins, so a step may finish without having been seen
 * to start, and quick passes of a loop are skipped. `passes` is the pass of each loop around the step, outermost
 * first. `run-started` comes first and `run-finished` last. No record here holds a loop's passes.
 * `step-started` comes again as a step's `progress` changes, which says what it does before its script runs, and
 * as the `reply` grows of an Agent step that answers a chat.
 */
export type RunEvent =
  | { type: "run-started"; run: RunSummary }
  | { type: "step-started"; key: string; passes: readonly number[]; progress?: string; reply?: string }
  | { type: "step-finished"; key: string; passes: readonly number[]; record: RunStep }
  | { type: "run-finished"; run: Run };
