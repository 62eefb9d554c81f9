import { randomUUID } from "node:crypto";
import type { RunInfo, RunUser } from "@/lib/flow/run-info";
import type { Flow, FlowTest } from "@/lib/flow/schema";
import type { TestResult } from "@/lib/sdk/replay";
import { requestsOf, type Behaviour } from "./behaviour";
import { compare } from "./compare";
import { withGapsFilled } from "./detail";
import { differences, type Difference } from "./differences";
import { play, type Stage } from "./play";

/** The same on every machine and every day, so that a script may put these in its output. */
export const testInfo = (user: RunUser, flowId: string | null): RunInfo => ({
  runId: "test",
  flowId,
  version: null,
  environment: "test",
  startedAt: new Date(0).toISOString(),
  user,
});

type TestStage = Omit<Stage, "improvisation">;

/** Whether it was made from a run, and so lists every answer. One written by hand need not. */
const isSaved = ({ settings, name }: FlowTest) => settings !== undefined || /^Run of [\d :-]+ UTC$/.test(name);

export async function runTest(given: TestStage, flow: Flow, test: FlowTest): Promise<TestResult> {
  // A test that states no time gets the real one.
  const stage = { ...given, files: test.files, improvisation: { atMs: Date.now(), seed: randomUUID() } };
  const { ctx, recorded = {}, expected, settings } = test;
  const after = await play(stage, flow, ctx, recorded);
  const recording = withGapsFilled(after.inFull(recorded), after.recording);
  const before: Behaviour = { output: expected, error: null, recording, results: new Map(), settings };
  // A test that was written by hand may give a step's result, and leave its request open.
  const stated = requestsOf(recorded);
  const givesResult = (step: string) =>
    Object.hasOwn(recorded, step) && recorded[step]?.some(({ output, error }) => output !== undefined || error);
  const isStated = ({ step }: Difference) =>
    step === undefined || stated.has(step) || (isSaved(test) && !givesResult(step));
  const found = differences(before, after, new Set()).filter(isStated);
  const comparison = compare({ before, after, flow }, found, test.ignore);
  if (comparison.verdict !== "changed" || after.error) return { name: test.name, ...comparison };
  const accepted: FlowTest = { ...test, recorded: after.recording, expected: after.output, settings: after.settings };
  return { name: test.name, ...comparison, accepted };
}

export async function runTests(stage: TestStage, flow: Flow): Promise<TestResult[]> {
  const results = [];
  for (const test of flow.tests ?? []) results.push(await runTest(stage, flow, test));
  return results;
}
