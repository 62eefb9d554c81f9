import { z } from "zod";
import { formFieldSchema } from "@/lib/flow/form";
import { jsonSchema } from "@/lib/flow/schema";
import { WAIT_KINDS } from "@/lib/flow/waiting";
import { pageQuerySchema, timeSchema, type Page } from "./common";
import { v1, type CallOptions, type Transport } from "./transport";

/** What one step of a run waits for. */
export const runWaitSchema = z.object({
  step: z.string(),
  /** The pass of each loop around the step, outermost first. */
  passes: z.array(z.int()),
  kind: z.enum(WAIT_KINDS),
  since: timeSchema,
  /** When it goes on, or times out. `null` for a sub-flow. */
  until: timeSchema.nullable(),
  childRunId: z.string().optional(),
  /** An approval's, unless the run's data is withheld from the caller. */
  question: z.object({ title: z.string(), message: z.string(), fields: z.array(formFieldSchema) }).optional(),
});
export type RunWait = z.infer<typeof runWaitSchema>;

export const approvalSchema = runWaitSchema.extend({
  runId: z.string(),
  flowId: z.string().nullable(),
  flowName: z.string(),
  isTest: z.boolean(),
});
export type Approval = z.infer<typeof approvalSchema>;

export const approvalQuerySchema = z.strictObject(pageQuerySchema.shape);

export const answerWaitSchema = z.strictObject({
  step: z.string(),
  passes: z.array(z.int()).default([]),
  /** The wait's own `since`. With it, the answer cannot reach a later question of the same step. */
  since: timeSchema.optional(),
  /** A callback's body, or an approval's `{approved, values}`. A wait or a back-off needs none, and is skipped. */
  answer: jsonSchema.default({}),
});
export type AnswerWait = z.input<typeof answerWaitSchema>;

export const waitingCountSchema = z.object({ count: z.int() });

export const waitCalls = ({ json, data }: Transport) => ({
  /** Those that are open, oldest run first. */
  approvals: (query?: z.input<typeof approvalQuerySchema>, options?: CallOptions) =>
    json<Page<Approval>>("GET", v1`/approvals`, { ...options, query }),
  /** How many of the flow's runs are suspended. */
  count: async (flowId: string, options?: CallOptions) =>
    (await data<{ count: number }>("GET", v1`/flows/${flowId}/waiting`, options)).count,
  /** Rejects with `CONFLICT` (409) after another answer, `EXPIRED` (410), or `INVALID_ANSWER` (422). */
  answer: (runId: string, body: AnswerWait, options?: CallOptions) =>
    data<null>("POST", v1`/runs/${runId}/answer`, { ...options, body }),
});
