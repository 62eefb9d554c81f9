import { toolCall } from "@/lib/actions/tools";
import type { Json } from "@/lib/flow/json";
import type { StepRecord, StepRecords } from "@/lib/flow/record";
import { atOnce, performer, type Performance } from "./performer";

const lineOf = atOnce(16);

/** Those inside loops too. */
export const everyRecordOf = (steps: StepRecords): StepRecord[] =>
  Object.values(steps).flatMap((record) => [
    record,
    ...(record.passes ?? []).flatMap((pass) => everyRecordOf(pass.steps)),
  ]);

export async function callTool(name: string, input: Json, performance: Performance, { isChecked = false } = {}) {
  const { world, caller, signal, key } = performance;
  const run = () => world.runTool(name, input, { signal, key, isChecked });
  const { status, output, error, steps } = await lineOf(caller)(run);
  for (const { stats, warnings } of everyRecordOf(steps)) {
    caller.stats.fetchCount += stats.fetchCount;
    caller.stats.dbQueryCount += stats.dbQueryCount;
    for (const warning of warnings) caller.warn(`In the tool "${name}": ${warning}`);
  }
  if (status === "succeeded") return output;
  throw new Error(`The tool "${name}" ${error ? `failed: ${error.message}` : "was cancelled."}`);
}

export const performToolCall = performer(toolCall, ({ name, input }, performance) =>
  callTool(name, input, performance),
);
