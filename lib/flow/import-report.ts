import { z } from "zod";
import { flowSchema, jsonObjectSchema } from "./schema";

/** A connection that a step needs, as far as the export describes it. */
export const setupSchema = z.object({
  name: z.string(),
  type: z.enum(["http", "mcp", "postgres", "mysql", "smtp"]),
  app: z.string().optional(),
  baseUrl: z.string().optional(),
  auth: z.enum(["bearer", "basic", "header", "query", "path"]).optional(),
});
export type Setup = z.infer<typeof setupSchema>;

export const reportEntrySchema = z.object({
  node: z.string(),
  /** The key of the step that gives the node's items. `null` for a sticky note. */
  step: z.string().nullable(),
  status: z.enum(["converted", "needs-setup", "unsupported"]),
  message: z.string(),
  connection: setupSchema.optional(),
  /** A tool that an Agent step lists, and that the project needs. Without a `flow`, it runs another workflow. */
  tool: z
    .object({ name: z.string(), description: z.string(), parameters: jsonObjectSchema, flow: flowSchema.optional() })
    .optional(),
  /** The node is a trigger that this flow does not keep. */
  isOtherTrigger: z.boolean().optional(),
});
export type ReportEntry = z.infer<typeof reportEntrySchema>;

export const connectionTask = (name: string): string => `Set up the connection "${name}".`;

/** The part of an entry's message whose end the project shows. */
export const setupTasks = ({ connection, tool }: { connection?: Setup; tool?: { name: string } }): string[] => [
  ...(connection ? [connectionTask(connection.name)] : []),
  ...(tool ? [`Add the tool "${tool.name}".`] : []),
];

/** For the entry of a trigger that has been given a flow of its own. */
export const withOwnFlow = (entry: ReportEntry, name: string): ReportEntry => ({
  ...entry,
  status: "converted",
  message: `A flow has one trigger, so this one starts "${name}". Its steps here can be deleted where nothing else leads to them.`,
});

export function describeReport(report: readonly ReportEntry[]): string {
  const count = (wanted: string) => report.filter(({ status, step }) => step !== null && status === wanted).length;
  const parts = [
    [count("converted"), "converted"],
    [count("needs-setup"), "to set up"],
    [count("unsupported"), "unsupported"],
  ] as const;
  return parts.flatMap(([number, words]) => (number > 0 ? `${number} ${words}` : [])).join(", ") || "No steps";
}
