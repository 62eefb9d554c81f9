// A loop as n8n's Loop Over Items runs it.
import { bodyOf, edgesBy } from "@/lib/flow/graph";
import { assertFits } from "@/lib/flow/json-size";
import type { Graph } from "@/lib/flow/schema";
import type { Finished, Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { traceTo } from "@/lib/script/n8n/ancestry";
import type { Item } from "@/lib/script/n8n/data";
import { toItems } from "@/lib/script/n8n/items";
import { NEXT_PORT, placesOf } from "@/lib/script/n8n/routing";
import type { PassStart, StepContext, StepOutcome } from "../define-step";

export function batchPass({ lastOutput, state }: Scope, size: number, index: number): PassStart {
  const batch = toItems(lastOutput)
    .slice(index * size, (index + 1) * size)
    .map(({ run, ...item }) => item);
  return { index, item: batch, lastOutput: batch, state };
}

export async function runBatches(context: StepContext<unknown>, size: number): Promise<StepOutcome> {
  const { flow, step, scope, host, signal, runBody } = context;
  const passes = Math.ceil(toItems(scope.lastOutput).length / size);
  if (passes > host.limits.loopItems)
    throw stepError("size", `The loop has ${passes} batches, and the limit is ${host.limits.loopItems}.`);
  const body = bodyOf(step) as Graph;
  const first = body.steps.find(({ key }) => edgesBy(body, "to").get(key)?.length === 0)?.key ?? "";
  const output: Item[] = [];
  let weighed = 0;
  for (let index = 0; index < passes; index++) {
    const { records } = await runBody(batchPass(scope, size, index), signal);
    const finished = new Map<string, Finished>();
    for (const one of body.steps) {
      const record = records[one.key];
      if (record?.port !== undefined) finished.set(one.key, { step: one, record });
    }
    const { ofOutput } = traceTo(flow, first, finished);
    const before = output.length;
    for (const [key, one] of finished) {
      for (const place of placesOf({ ...one, port: NEXT_PORT }) ?? []) {
        const { json, binary } = toItems(one.record.output)[place] as Item;
        const origins = size === 1 ? [0] : (ofOutput(key)[place] ?? []);
        const pairedItem = origins.map((origin) => ({ item: index * size + origin }));
        output.push({ json, ...(binary && { binary }), pairedItem });
      }
    }
    if (output.length === before) {
      context.report.warnings.push(`No item came back from pass ${index + 1}, so the loop ended there with no items.`);
      return { output: [] };
    }
    // Each time that it has doubled, so that weighing stays linear.
    if (output.length > 2 * weighed) {
      assertFits(output, host.limits, "The loop's output");
      weighed = output.length;
    }
  }
  return { output };
}
