import { recordOf } from "@/lib/engine/frame";
import { visibleSteps } from "@/lib/flow/graph";
import type { StepRecord, StepRecords } from "@/lib/flow/record";
import type { Scope } from "@/lib/flow/scope";
import { assumedScope } from "../shapes/assumed-scope";
import type { EditorState } from "../state";
import type { Subject } from "../subject";

/** What the steps before this one last gave on the server. */
export function lastRecords({ results }: EditorState, { flow, step }: Pick<Subject, "flow" | "step">): StepRecords {
  const entries = visibleSteps(flow, step.key).map(({ key }) => [key, results.get(key)?.record] as const);
  return Object.fromEntries(entries.filter((entry): entry is [string, StepRecord] => entry[1] !== undefined));
}

/** From the records at hand, and from the last run on the server with its own input. */
export function assumedScopes(state: EditorState, subject: Subject, records: StepRecords = {}): Scope[] {
  const { flow, step, ctx } = subject;
  const last = lastRecords(state, subject);
  const best = (key: string) =>
    [recordOf(records, key), recordOf(last, key)].find((one) => one?.status === "succeeded");
  const lastCtx = state.results.get(Object.keys(last)[0] ?? step.key)?.run.ctx;
  const lastRun = lastCtx ? [assumedScope(flow, step.key, lastCtx, (key) => recordOf(last, key))] : [];
  return [assumedScope(flow, step.key, ctx, best, { withSamples: true }), ...lastRun];
}
