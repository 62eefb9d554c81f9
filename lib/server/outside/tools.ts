import pLimit from "p-limit";
import { z } from "zod";
import type { RunResult, StepRecord, StepRecords } from "@/lib/flow/record";
import type { Json } from "@/lib/flow/json";
import { jsonSchema } from "@/lib/flow/schema";
import { method, type Capability } from "./capability";

/** Further calls wait their turn. */
const CALLS_AT_ONCE = 16;

/** Those inside loops too. */
export const everyRecordOf = (steps: StepRecords): StepRecord[] =>
  Object.values(steps).flatMap((record) => [
    record,
    ...(record.passes ?? []).flatMap((pass) => everyRecordOf(pass.steps)),
  ]);

export const toolCapability =
  (runTool: (name: string, input: Json, signal: AbortSignal) => Promise<RunResult>): Capability =>
  ({ grants, counts, warn, signal }) => {
    const inTurn = pLimit(CALLS_AT_ONCE);
    return {
      "tool.call": method(z.object({ name: z.string(), input: jsonSchema.default({}) }), async ({ name, input }) => {
        if (!grants.tools.includes(name))
          throw new Error(`This step may not call the tool "${name.slice(0, 200)}". Add it to the step's Tools.`);
        const { status, output, error, steps } = await inTurn(() => runTool(name, input, signal));
        for (const { stats, warnings } of everyRecordOf(steps)) {
          counts.fetchCount += stats.fetchCount;
          counts.dbQueryCount += stats.dbQueryCount;
          for (const warning of warnings) warn(`In the tool "${name}": ${warning}`);
        }
        if (status === "succeeded") return output;
        throw new Error(`The tool "${name}" ${error ? `failed: ${error.message}` : "was cancelled."}`);
      }),
    };
  };
