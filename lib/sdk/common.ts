import { z } from "zod";
import { LANGUAGES, RUNTIMES } from "@/lib/script/job";

export const ERROR_CODES = [
  "BAD_REQUEST",
  "INVALID_JSON",
  "INVALID_FLOW",
  "UNAUTHENTICATED",
  "FORBIDDEN",
  "NOT_FOUND",
  "METHOD_NOT_ALLOWED",
  "STALE_REVISION",
  "PATH_TAKEN",
  "TESTS_FAILED",
  "CONFLICT",
  "IN_USE",
  "EXPIRED",
  "INVALID_ANSWER",
  "TOO_LARGE",
  "JSON_LIMIT",
  "UNSUPPORTED_MEDIA_TYPE",
  "QUEUE_FULL",
  "RATE_LIMITED",
  "RUN_FAILED",
  "UNAVAILABLE",
  "INTERNAL",
  // The client makes this one, with the status 0, when no answer came.
  "UNREACHABLE",
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** One finding of validation. `step` is `null` when it concerns the whole flow. */
export const problemSchema = z.object({
  code: z.string(),
  step: z.string().nullable(),
  severity: z.enum(["fatal", "error", "warning"]),
  field: z.string().optional(),
  message: z.string(),
});
export type Problem = z.infer<typeof problemSchema>;

/** Something that depends on a secret, a connection, a collection, a script, a tool or a flow. */
export const useSchema = z.object({
  kind: z.enum(["flow", "script", "tool", "connection", "integration"]),
  id: z.string(),
  name: z.string(),
  /** The flow's live version has its own copy of the saved script or tool, and runs without the original. */
  keepsCopy: z.boolean().optional(),
});
export type Use = z.infer<typeof useSchema>;

export const errorBodySchema = z.object({
  code: z.enum(ERROR_CODES),
  message: z.string(),
  /** With `INVALID_FLOW`. */
  problems: z.array(problemSchema).optional(),
  /** With `STALE_REVISION`: the revision that is stored. */
  revision: z.int().optional(),
  /** With `IN_USE`. */
  usedBy: z.array(useSchema).optional(),
  /** With `RUN_FAILED`. */
  runId: z.string().optional(),
  /** With `RATE_LIMITED`: how many seconds to wait. */
  retryAfter: z.int().optional(),
});
export type ErrorBody = z.infer<typeof errorBodySchema>;

/** ISO text in UTC. */
export const timeSchema = z.iso.datetime();

export const pageQuerySchema = z.strictObject({
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
  /** The `nextCursor` of the page before. */
  cursor: z.string().optional(),
});

export interface Page<Item> {
  data: Item[];
  /** `null` on the last page. */
  nextCursor: string | null;
}

/** A switch in a query string. */
export const flagSchema = z.union([z.boolean(), z.stringbool()], "Expected true or false");

export const healthSchema = z.object({ status: z.literal("ok"), version: z.string() });
export type Health = z.infer<typeof healthSchema>;

export const ROLES = ["public", "viewer", "editor", "owner"] as const;
export type Role = (typeof ROLES)[number];

/** Each role may do all that the ones before it may. */
export const roleIncludes = (role: Role, needed: Role): boolean => ROLES.indexOf(role) >= ROLES.indexOf(needed);

export const runtimeStatusSchema = z.object({
  available: z.boolean(),
  /** Why it is not available, and what to do about that. */
  reason: z.string().nullable(),
  /** The languages that an available runtime lacks on this server, each with the reason. */
  without: z.partialRecord(z.enum(LANGUAGES), z.string()),
});
export type RuntimeStatus = z.infer<typeof runtimeStatusSchema>;

export const serverInfoSchema = z.object({
  version: z.string(),
  /** The operator's address for this server. When `null`, webhook paths follow the address that was used to reach it. */
  publicUrl: z.string().nullable(),
  limits: z.object({
    requestBytes: z.int(),
    responseBytes: z.int(),
    outputBytes: z.int(),
    jsonDepth: z.int(),
    jsonValues: z.int(),
    codeBytes: z.int(),
    steps: z.int(),
    loopItems: z.int(),
  }),
  runtimes: z.record(z.enum(RUNTIMES), runtimeStatusSchema),
  /** The names that a step may list in `allowedEnvVars`. */
  publicVariables: z.array(z.string()),
  /** The project's cap on the time of a step in the `script` style. */
  scriptQuotaMs: z.int(),
  actor: z.object({ projectId: z.string(), role: z.enum(ROLES), userId: z.string().nullable() }),
});
export type ServerInfo = z.infer<typeof serverInfoSchema>;
