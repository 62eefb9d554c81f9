import { z } from "zod";

/** A connection that a step needs, as far as the export describes it. */
export const setupSchema = z.object({
  name: z.string(),
  type: z.enum(["http", "postgres", "mysql", "smtp"]),
  app: z.string().optional(),
  baseUrl: z.string().optional(),
  auth: z.enum(["bearer", "basic", "header", "query"]).optional(),
});
export type Setup = z.infer<typeof setupSchema>;

export const reportEntrySchema = z.object({
  node: z.string(),
  /** The key of the step that gives the node's items. `null` for a sticky note. */
  step: z.string().nullable(),
  status: z.enum(["converted", "needs-setup", "unsupported"]),
  message: z.string(),
  connection: setupSchema.optional(),
});
export type ReportEntry = z.infer<typeof reportEntrySchema>;

export const connectionTask = (name: string): string => `Set up the connection "${name}".`;

export function describeReport(report: readonly ReportEntry[]): string {
  const count = (wanted: string) => report.filter(({ status, step }) => step !== null && status === wanted).length;
  const parts = [
    [count("converted"), "converted"],
    [count("needs-setup"), "to set up"],
    [count("unsupported"), "unsupported"],
  ] as const;
  return parts.flatMap(([number, words]) => (number > 0 ? `${number} ${words}` : [])).join(", ") || "No steps";
}
