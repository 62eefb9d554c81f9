import { z } from "zod";
import type { Json } from "@/lib/flow/json";
import type { Finding } from "@/lib/script/probe";

const number = z.int();
// Checked in one sweep, as there may be a million.
const numbers = z.custom<number[]>((list) => Array.isArray(list) && list.every(Number.isInteger));
const numbered = z.array(z.tuple([number, z.string()]));

const site = z.object({
  ...{ line: number, column: number, endLine: number, endColumn: number },
  ...{ within: z.string(), function: number, pauses: z.boolean().optional(), isPattern: z.boolean().optional() },
});

const path = z.array(z.union([z.string(), z.number()]));

const seen = z.object({
  type: z.string(),
  text: z.string(),
  json: z.custom<Json>((json) => json !== undefined),
  cut: z.string().optional(),
  standIns: z.array(path).optional(),
  inputPath: path.optional(),
});

const findingSchema: z.ZodType<Finding> = z
  .object({
    ...{ sites: z.array(site), events: numbers, values: numbered, logs: numbers, thrownAt: number, isCut: z.boolean() },
    site: number,
    variables: z.array(z.array(seen.extend({ name: z.string(), scope: z.enum(["local", "closure", "script"]) }))),
    evaluation: z.union([z.object({ value: seen }), z.object({ error: z.string() })]),
    ...{ origin: number, hits: numbers, conditionErrors: numbered },
    coverage: z.object({ ran: numbers, missed: numbers }),
  })
  .partial();

/** A script shares its interpreter with the tracer, and can garble what that sends. Such a finding is dropped. */
function readFinding(json: string): Finding {
  try {
    return findingSchema.parse(JSON.parse(json));
  } catch {
    return {};
  }
}

export type Findings = Finding & Required<Pick<Finding, "events" | "values" | "logs" | "hits">>;

const none = (): Findings => ({ events: [], values: [], logs: [], hits: [] });

/** Adds up the findings of one run. */
export function createGatherer() {
  const gatherer = {
    found: none(),
    add(json: string): void {
      const { events = [], values = [], logs = [], hits = [], ...rest } = readFinding(json);
      // Where Python cannot wait for a call, it starts again, and so do its findings.
      const found = (gatherer.found = Object.assign(rest.sites ? none() : gatherer.found, rest));
      for (const event of events) found.events.push(event);
      for (const value of values) found.values.push(value);
      for (const log of logs) found.logs.push(log);
      for (const hit of hits) found.hits.push(hit);
    },
  };
  return gatherer;
}
