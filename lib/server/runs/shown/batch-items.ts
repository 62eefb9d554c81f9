import { allSteps, bodyOf } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import { toItems } from "@/lib/script/n8n/items";
import { itemPortsOf } from "@/lib/script/n8n/routing";
import type { Run, RunStep, RunSteps } from "@/lib/sdk";

/** Each step inside a loop over batches gets a record beside the outer ones: its last, with the items of all its passes. */
export function withBatchItems(run: Run, flow: Flow): Run {
  const loops = new Set(allSteps(flow).flatMap(({ step }) => (bodyOf(step) && itemPortsOf(step) ? step.key : [])));
  const found = new Map<string, RunStep[]>();
  function gather(steps: RunSteps, isInside: boolean): void {
    for (const [key, record] of Object.entries(steps)) {
      if (isInside && !found.get(key)?.push(record)) found.set(key, [record]);
      if (loops.has(key)) for (const pass of record.passes ?? []) gather(pass.steps, true);
    }
  }
  gather(run.steps, false);
  const whole = [...found].map(([key, records]) => {
    const ran = records.filter(({ status }) => status === "succeeded");
    const { passes, ...last } = (records.findLast(({ status }) => status !== "skipped") ?? records[0]) as RunStep;
    return [key, { ...last, output: ran.flatMap(({ output }) => toItems(output)) }];
  });
  return whole.length === 0 ? run : { ...run, steps: { ...Object.fromEntries(whole), ...run.steps } };
}
