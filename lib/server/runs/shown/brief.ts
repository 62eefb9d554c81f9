import type { Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import type { Run, RunStep } from "@/lib/sdk";

const LARGE_OUTPUT_BYTES = 262_144;

/** Leaves out the steps' large outputs. Steps that hand on one value name the same step, so it is fetched once. */
export function inBrief<Whole extends Run>(run: Whole): Whole {
  const firstToGive = new Map<Json, string>();
  const steps = Object.entries(run.steps).map(([key, record]): [string, RunStep] => {
    if (approximateBytes(record.output) <= LARGE_OUTPUT_BYTES) return [key, record];
    if (!firstToGive.has(record.output)) firstToGive.set(record.output, key);
    return [key, { ...record, output: null, outputIn: firstToGive.get(record.output) }];
  });
  return { ...run, steps: Object.fromEntries(steps) };
}
