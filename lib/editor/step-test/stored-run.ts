import { findStep } from "@/lib/flow/graph";
import { renamedKeys } from "@/lib/flow/renamed-keys";
import type { RunInfo } from "@/lib/flow/run-info";
import type { Flow } from "@/lib/flow/schema";
import type { Client, RunDetail, RunSteps, RunSummary } from "@/lib/sdk";
import { showPasses, type Passes } from "../runs/shown-run";

/** A stored run through one pass of each loop. Its records are under the keys that their steps have in the draft. */
export interface StoredRun extends RunDetail {
  passes: Passes;
  /** The records of those passes beside the others. */
  records: RunSteps;
  /** By key in the draft: the key that a step had in the run, where that was another. */
  oldKeys: ReadonlyMap<string, string>;
}

/** The passes of the loops around a step, given outermost first, by loop key. */
export const passesOf = (flow: Flow, key: string, indexes: readonly number[]): Passes =>
  new Map(
    findStep(flow, key)?.loops.flatMap((loop, at) => (at < indexes.length ? [[loop.key, indexes[at] ?? 0]] : [])),
  );

/** Reads only the passes that are picked, or else those most worth seeing. `picked` is by key in the draft. */
export async function throughPasses(
  { runs }: Pick<Client, "runs">,
  run: RunDetail,
  draft: Flow,
  picked: Passes,
): Promise<StoredRun> {
  const renamed = renamedKeys(run.flow, draft);
  const oldKeys = new Map([...renamed].map(([old, key]) => [key, old]));
  const keyOf = (old: string) => renamed.get(old) ?? old;
  const withNewKeys = (steps: RunSteps): RunSteps =>
    Object.fromEntries(
      Object.entries(steps).map(([old, record]) => [
        keyOf(old),
        record.passes
          ? { ...record, passes: record.passes.map((pass) => ({ ...pass, steps: withNewKeys(pass.steps) })) }
          : record,
      ]),
    );
  const wanted = new Map([...picked].map(([key, index]) => [oldKeys.get(key) ?? key, index]));
  const { nested, steps, passes } = await showPasses(run, wanted, (loop, at) => runs.pass(run.id, loop, at));
  return {
    ...run,
    oldKeys,
    steps: withNewKeys(nested),
    records: withNewKeys(steps),
    passes: new Map([...passes].map(([old, index]) => [keyOf(old), index])),
  };
}

/** What its scripts could read of the run itself. */
export const infoOf = ({ id, createdAt, version, source }: RunSummary): Partial<RunInfo> => ({
  runId: id,
  startedAt: createdAt,
  version,
  environment: source === "manual" && version === null ? "test" : "production",
});
