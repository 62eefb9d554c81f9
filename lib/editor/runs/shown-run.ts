import { recordOf } from "@/lib/engine/frame";
import { scopeSeenBy } from "@/lib/engine/seen";
import { aloneScope } from "@/lib/engine/start-scope";
import { bodyOf, findStep } from "@/lib/flow/graph";
import type { Graph } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { RunDetail, RunPass, RunStep, RunSteps } from "@/lib/sdk";

/** A pass's index, by loop key. */
export type Passes = ReadonlyMap<string, number>;

/** A run seen through one pass of each of its loops. */
export interface ShownRun {
  /** Each loop's record holds only the pass shown. */
  nested: RunSteps;
  /** The same records by key, those inside loops too. */
  steps: RunSteps;
  passes: Passes;
}

export const stepRecord = (steps: RunSteps, key: string): RunStep | undefined => recordOf(steps, key);

/** A loop that failed stopped at its last failed pass: earlier failures were handled. */
const defaultPass = ({ status, failedPasses = [], passCount = 1 }: RunStep) =>
  status === "waiting" ? passCount - 1 : (failedPasses.at(status === "failed" ? -1 : 0) ?? 0);

/** Loads one pass of each loop: the picked one if the loop has it, and otherwise the one most worth seeing. */
export async function showPasses(
  run: Pick<RunDetail, "flow" | "steps">,
  picked: Passes,
  loadPass: (loopKey: string, indexes: number[]) => Promise<RunPass>,
): Promise<ShownRun> {
  const steps: RunSteps = {};
  const passes = new Map<string, number>();

  async function visit(records: RunSteps, outer: number[]): Promise<RunSteps> {
    Object.assign(steps, records);
    const loops = Object.entries(records).map(async ([key, record]): Promise<[string, RunStep]> => {
      if (!record.passCount) return [key, record];
      const wanted = picked.get(key);
      const index = wanted !== undefined && wanted < record.passCount ? wanted : defaultPass(record);
      passes.set(key, index);
      const pass = await loadPass(key, [...outer, index]);
      return [key, { ...record, passes: [{ ...pass, steps: await visit(pass.steps, [...outer, index]) }] }];
    });
    return Object.fromEntries(await Promise.all(loops));
  }

  return { nested: await visit(run.steps, []), steps, passes };
}

/** The step whose failure ended the run. A loop fails because a step inside it did. */
export function culpritOf(flow: Graph, steps: RunSteps, key: string): string {
  const step = findStep(flow, key)?.step;
  const inner = (step && bodyOf(step))?.steps.find((one) => {
    const record = stepRecord(steps, one.key);
    return record?.status === "failed" && record.port === undefined;
  });
  return inner ? culpritOf(flow, steps, inner.key) : key;
}

/** The pass shown of each loop around a step, outermost first. */
export const passesAround = (flow: Graph, { passes }: ShownRun, key: string): number[] =>
  findStep(flow, key)?.loops.flatMap((loop) => passes.get(loop.key) ?? []) ?? [];

/** `undefined` when the run did not reach the step, or a run that is still going has not told enough. */
export function scopeOf(run: RunDetail, shown: ShownRun, key: string): Scope | undefined {
  if (run.mode === "node" && key === run.step) return aloneScope(run.flow, key, run.ctx);
  if (!run.finishedAt && run.status !== "waiting" && findStep(run.flow, key)?.loops.length) return undefined;
  return scopeSeenBy(run.flow, run.ctx, shown.nested, key, passesAround(run.flow, shown, key));
}
