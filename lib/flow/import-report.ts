import { z } from "zod";
import { flowSchema, jsonObjectSchema, type Flow } from "./schema";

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
  /** The flow's variables that the step reads, whose values an export does not hold. */
  variables: z.array(z.string()).optional(),
  /** Some of what it needs leaves no mark on the flow or the project, so only a person can say that it is done. */
  needsTick: z.boolean().optional(),
  /** The node is a trigger that this flow does not keep. */
  isOtherTrigger: z.boolean().optional(),
});
export type ReportEntry = z.infer<typeof reportEntrySchema>;

export const connectionTask = (name: string): string => `Set up the connection "${name}".`;

export interface Saved<Place> {
  place: Place;
  report: ReportEntry[];
}

/** Saves a workflow's flow, and one more for each trigger that it does not keep. The workflow's own is first. */
export async function saveFlowsOf<Place extends { name: string }>(
  convert: (trigger?: string) => Promise<{ flow: Flow; report: ReportEntry[] }>,
  save: (flow: Flow) => Promise<Place>,
  trigger?: string,
): Promise<[Saved<Place>, ...Saved<Place>[]]> {
  const { flow, report: given } = await convert(trigger);
  const own: Saved<Place> = { place: await save(flow), report: [] };
  const others: Saved<Place>[] = [];
  for (const entry of given) {
    const [other] = entry.isOtherTrigger ? await saveFlowsOf(convert, save, entry.node) : [];
    if (other) others.push(other);
    const message = `A flow has one trigger, so this one and its steps were copied to "${other?.place.name}". That flow has its own checklist. Here the trigger never starts a run, and you can delete it.`;
    own.report.push(other ? { ...entry, status: "converted", message } : entry);
  }
  return [own, ...others];
}

export function describeReport(report: readonly ReportEntry[]): string {
  const count = (wanted: string) => report.filter(({ status, step }) => step !== null && status === wanted).length;
  const parts = [
    [count("converted"), "converted"],
    [count("needs-setup"), "to set up"],
    [count("unsupported"), "unsupported"],
  ] as const;
  return parts.flatMap(([number, words]) => (number > 0 ? `${number} ${words}` : [])).join(", ") || "No steps";
}
