import { z } from "zod";
import { flowSchema, type InputCtx } from "@/lib/flow/schema";
import { pageQuerySchema, problemSchema, timeSchema } from "./common";
import { runSummarySchema } from "./runs";

export const TRIGGER_TYPES = ["manual", "webhook", "schedule"] as const;

/** The version that triggers run. */
export const publicationSchema = z.object({
  version: z.int(),
  publishedAt: timeSchema,
  trigger: z.enum(TRIGGER_TYPES),
  /** For a webhook: its path on this server, with `/hooks/` and any `:params`. */
  webhookPath: z.string().nullable(),
  /** For a schedule. */
  nextRunAt: timeSchema.nullable(),
  /** When the schedule last came due while its previous run was still going. */
  lastSkippedAt: timeSchema.nullable(),
});
export type Publication = z.infer<typeof publicationSchema>;

/** A saved script or a tool that has changed since a version froze it. */
export const newerResourceSchema = z.object({ kind: z.enum(["script", "tool"]), id: z.string(), name: z.string() });
export type NewerResource = z.infer<typeof newerResourceSchema>;

export const flowSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  /** Goes up by one with each save. */
  revision: z.int(),
  /** The draft's. */
  trigger: z.enum(TRIGGER_TYPES),
  stepCount: z.int(),
  /** Where this flow's webhook listens when its trigger names no path. It never changes. */
  defaultWebhookPath: z.string(),
  published: publicationSchema.nullable(),
  /** The flow is published, and its draft differs from that version or something is `waiting`. */
  hasUnpublishedChanges: z.boolean(),
  /** What publishing again would bring up to date. */
  waiting: z.array(newerResourceSchema),
  lastRun: runSummarySchema.nullable(),
  createdAt: timeSchema,
  updatedAt: timeSchema,
});
export type FlowSummary = z.infer<typeof flowSummarySchema>;

export const savedFlowSchema = flowSummarySchema.extend({ flow: flowSchema });
export type SavedFlow = z.infer<typeof savedFlowSchema>;

/** Most recently saved first. `search` looks in names and descriptions, in any case. */
export const flowListQuerySchema = pageQuerySchema.extend({ search: z.string().optional() });
export type FlowListQuery = z.input<typeof flowListQuerySchema>;

// Loading checks the flow itself, and its messages name the step and the field.
export const flowBodySchema = z.strictObject({
  flow: z.unknown().refine((flow) => flow !== undefined, "A flow is required"),
});
export const saveFlowSchema = flowBodySchema.extend({
  revision: z.int(),
  /** The trigger keeps its stored `sample`, which then need not be sent. */
  keepSample: z.boolean().default(false),
  /** `false` leaves the flow out of the answer. */
  echo: z.boolean().default(true),
});
export type SaveFlow = z.input<typeof saveFlowSchema>;

export const validationSchema = z.object({ errors: z.array(problemSchema), warnings: z.array(problemSchema) });
export type Validation = z.infer<typeof validationSchema>;

/** With a `revision`, the request is refused if the draft has been saved since. */
export const revisionGuardSchema = z.strictObject({ revision: z.int().optional() });
export type RevisionGuard = z.infer<typeof revisionGuardSchema>;

export const publishSchema = revisionGuardSchema.extend({
  note: z.string().max(2000).optional(),
  /** Publishes without running the flow's tests. */
  skipTests: z.boolean().optional(),
});
export type Publish = z.infer<typeof publishSchema>;

export const versionSummarySchema = z.object({
  version: z.int(),
  note: z.string(),
  createdAt: timeSchema,
  /** Triggers run this one. */
  isPublished: z.boolean(),
});
export type VersionSummary = z.infer<typeof versionSummarySchema>;

export const versionSchema = versionSummarySchema.extend({ flow: flowSchema });
export type Version = z.infer<typeof versionSchema>;

export type CaptureEvent = { type: "listening"; webhookPath: string } | { type: "captured"; ctx: InputCtx };
