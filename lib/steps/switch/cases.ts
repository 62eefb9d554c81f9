import { z } from "zod";
import { ERROR_PORT } from "@/lib/flow/graph";

export const OTHERWISE_PORT = "otherwise";

export const casesSchema = z
  .array(
    z.strictObject({
      port: z
        .string()
        .min(1, "Name the case.")
        .max(40, "A case's name has at most 40 characters.")
        .regex(/^[^"\\\p{Cc}]*$/u, "A case's name cannot hold a double quote, a backslash or a line break."),
      when: z.string().default(""),
    }),
  )
  .max(50, "A switch has at most 50 cases.");

export type Case = z.output<typeof casesSchema>[number];

/** Why the case at this place cannot have its name, if it cannot. */
export function nameClash(cases: readonly Case[], at: number): string | undefined {
  const port = cases[at]?.port;
  if (port === OTHERWISE_PORT || port === ERROR_PORT)
    return `Every switch already has a port "${port}". Give the case another name.`;
  const isRepeated = cases.slice(0, at).some((earlier) => earlier.port === port);
  return isRepeated ? `Two cases are named "${port}". Rename one, or join their conditions with ||.` : undefined;
}

export const caseLabel = (port: string): string => `Case "${port}"`;
