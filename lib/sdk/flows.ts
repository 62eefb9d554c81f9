import { z } from "zod";
import { reportEntrySchema } from "@/lib/flow/import-report";
import { flowSchema, jsonSchema, type InputCtx } from "@/lib/flow/schema";
import { pageQuerySchema, problemSchema, timeSchema } from "./common";
import { runSummarySchema } from "./runs";

export const TRIGGER_TYPES = ["manual", "webhook", "form", "chat", "schedule"] as const;

/** `failing`: the latest run that was not a test failed. */
export const FLOW_STATUSES = ["published", "draft", "failing"] as const;

export const tagSchema = z
  .string()
  .trim()
  .normalize("NFKC")
  .toLowerCase()
  .regex(/^[^\s,\p{Cc}\p{Cs}]{1,40}$/u, "A tag is one word of up to 40 characters, with no comma.");
export const setTagsSchema = z.strictObject({ tags: z.array(tagSchema).max(20, "A flow has at most 20 tags.") });

export const tagCountSchema = z.object({ name: z.string(), count: z.int() });
export type TagCount = z.infer<typeof tagCountSchema>;

/** The version that triggers run. */
export const publicationSchema = z.object({
  version: z.int(),
  publishedAt: timeSchema,
  /** Who made it live, and whom it runs as unless the flow says otherwise. `null` for the operator's token. */
  publisherId: z.string().nullable(),
  trigger: z.enum(TRIGGER_TYPES),
  /** For a webhook: its path on this server, with `/hooks/` and any `:params`. For a form or a chat: its page's. */
  webhookPath: z.string().nullable(),
  /** For a schedule. */
  nextRunAt: timeSchema.nullable(),
  /** When the schedule last came due while its previous run was still going. */
  lastSkippedAt: timeSchema.nullable(),
});
export type Publication = z.infer<typeof publicationSchema>;

/** A saved script or a tool that has changed, or been deleted, since a version froze it. */
export const newerResourceSchema = z.object({ kind: z.enum(["script", "tool"]), id: z.string(), name: z.string() });
export type NewerResource = z.infer<typeof newerResourceSchema>;

/** A saved script or a tool, as a version keeps it. */
export const savedCodeSchema = newerResourceSchema.extend({
  /** A script's code and limits, or the flow that a tool runs. */
  content: jsonSchema,
});
export type SavedCode = z.infer<typeof savedCodeSchema>;

export const frozenCodeSchema = savedCodeSchema.extend({
  /** What has become of the project's own. */
  original: z.enum(["same", "changed", "deleted"]),
});
export type FrozenCode = z.infer<typeof frozenCodeSchema>;

export const flowSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  /** In lower case, and in order. They are no part of the flow file. */
  tags: z.array(z.string()),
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
  /** Only in the list: the draft would run differently from the live version. A moved step or a note does not count. */
  isEdited: z.boolean().optional(),
  /** Only in the list: the person whom the live version runs as has left, or its publisher has become a viewer. */
  hasLostRights: z.boolean().optional(),
  /** What publishing again would bring up to date. */
  waiting: z.array(newerResourceSchema),
  /** What the live version runs a copy of, and the project has deleted. */
  deleted: z.array(newerResourceSchema),
  /** The latest run that is not a test, or else the latest test. */
  lastRun: runSummarySchema.nullable(),
  createdAt: timeSchema,
  updatedAt: timeSchema,
});
export type FlowSummary = z.infer<typeof flowSummarySchema>;

export const savedFlowSchema = flowSummarySchema.extend({ flow: flowSchema });
export type SavedFlow = z.infer<typeof savedFlowSchema>;

export const flowListQuerySchema = pageQuerySchema.extend({
  /** Looks in names, descriptions and tags, in any case. */
  search: z.string().optional(),
  /** With commas between them. A flow must have them all. */
  tags: z.string().optional(),
  trigger: z.enum(TRIGGER_TYPES).optional(),
  status: z.enum(FLOW_STATUSES).optional(),
  /** Without it, the most recently saved come first. */
  sort: z.enum(["name"]).optional(),
});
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

export const versionSchema = versionSummarySchema.extend({ flow: flowSchema, frozen: z.array(frozenCodeSchema) });
export type Version = z.infer<typeof versionSchema>;

export const restoredFlowSchema = savedFlowSchema.extend({
  /** A draft uses the project's saved scripts and tools, and these are not as the version has them. */
  notRestored: z.array(frozenCodeSchema.omit({ content: true })),
});
export type RestoredFlow = z.infer<typeof restoredFlowSchema>;

/** `refused` tells of a call that was turned away, and listening goes on. */
export type CaptureEvent =
  | { type: "listening"; webhookPath: string }
  | { type: "refused"; message: string }
  | { type: "captured"; ctx: InputCtx };

export const importFlowSchema = z.strictObject({
  source: jsonSchema,
  /** That of the n8n server, for a workflow that names none. */
  timeZone: z.string().optional(),
  /** The name of a trigger node. The flow then has that one, and only what it leads to. */
  trigger: z.string().optional(),
});
export type ImportFlow = z.input<typeof importFlowSchema>;

export const importedFlowSchema = z.object({ flow: flowSchema, report: z.array(reportEntrySchema) });
export type ImportedFlow = z.infer<typeof importedFlowSchema>;
