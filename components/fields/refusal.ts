import type { z } from "zod";

/** Why the schema refuses the value, in words for a form, or `undefined` if it does not. */
export function refusalOf(schema: z.ZodType, value: unknown): string | undefined {
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (issue?.code === "invalid_type" && issue.expected === "int") return "Must be a whole number.";
  if (issue?.code === "too_small" && ["number", "int"].includes(issue.origin))
    return `Must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
  if (issue?.code === "too_big" && ["number", "int"].includes(issue.origin))
    return `Must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}.`;
  return issue?.message;
}
