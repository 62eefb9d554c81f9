import { haltFailure, toOutcome } from "../javascript/outcome";
import { createPlanner } from "../javascript/plan";
import type { Assets, Sandbox } from "../sandbox";
import { startIsolate, type Isolate } from "./isolate";
import { createSupplies } from "./supplies";

/**
 * For a Deno process whose time zone is UTC and whose locale is en-US. Memory is measured whenever the script waits
 * or ends. While it computes, only whoever started the process can hold it to its limit.
 */
export function createV8Sandbox(assets: Assets): Sandbox {
  const planner = createPlanner(assets);
  const supplies = createSupplies(assets);
  let spare: Promise<Isolate> | undefined;
  /** The spare loads these ahead, on the guess that the next run is like the last. */
  let lastBundles: string[] = [];

  const start = () => startIsolate(supplies, lastBundles);

  return {
    inspect: planner.inspect,
    async run(job, link) {
      const planned = await planner.plan(job);
      if (planned.error) return { error: planned.error, warnings: [], cpuTimeMs: 0 };
      lastBundles = planned.plan.bundles;
      const isolate = spare ?? start();
      spare = undefined;
      const ending = await (await isolate).run(planned.plan, link, job.namesBytes);
      // Terminating a worker does not stop one that is in a loop.
      if (!ending) return { error: haltFailure("cancelled", job.limits), warnings: [], cpuTimeMs: 0, spent: true };
      return toOutcome(ending, planned.script, job);
    },
    async warm() {
      await (spare ??= start());
    },
  };
}
