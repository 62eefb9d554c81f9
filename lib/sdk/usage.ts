import { z } from "zod";

const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()], "Expected a date or a time in ISO form");

export const usageQuerySchema = z.strictObject({
  /** By default 30 days ago, unless a run is named. */
  since: moment.optional(),
  until: moment.optional(),
  runId: z.string().optional(),
});
export type UsageQuery = z.input<typeof usageQuerySchema>;

const tokens = z.object({ inputTokens: z.int(), outputTokens: z.int() });
const tally = tokens.extend({ containerSeconds: z.number(), daytonaSeconds: z.number() });
export type UsageTally = z.infer<typeof tally>;

export const usageSchema = z.object({
  total: tally,
  /** The days in UTC on which something was used, oldest first. */
  days: z.array(tally.extend({ day: z.iso.date() })),
  /** `flowId` is `null` for flows that were never saved, and `flowName` also for those that were deleted. */
  flows: z.array(tally.extend({ flowId: z.string().nullable(), flowName: z.string().nullable() })),
  models: z.array(tokens.extend({ model: z.string() })),
});
export type Usage = z.infer<typeof usageSchema>;
