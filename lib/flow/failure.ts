import { z } from "zod";

const FAILURE_REASONS = [
  "timeout",
  "exception",
  "syntax",
  "memory",
  "library",
  "size",
  "config",
  "unavailable",
  "template",
  "http",
  "network",
  "cancelled",
  // Only in a preview: the step would have reached outside the browser.
  "needs-server",
] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

/** Why a step failed. It is plain data, so it survives a message channel and the database. */
export const failureSchema = z.object({
  code: z.enum(["TIMEOUT", "RUNTIME_ERROR"]),
  reason: z.enum(FAILURE_REASONS),
  message: z.string(),
  stack: z.string(),
  line: z.number().optional(),
  column: z.number().optional(),
  /** The HTTP status that caused it, and how long that server asked callers to wait. */
  status: z.number().optional(),
  retryAfterMs: z.number().optional(),
});
export type Failure = z.infer<typeof failureSchema>;
