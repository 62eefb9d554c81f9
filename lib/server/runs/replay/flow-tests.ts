import type { RunInfo, RunUser } from "@/lib/flow/run-info";
import type { Flow, FlowTest } from "@/lib/flow/schema";
import type { TestResult } from "@/lib/sdk/replay";
import { requestsOf, type Behaviour } from "./behaviour";
import { compare } from "./compare";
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

/** Runs a test, and gives all that differs from what it expects. */
export async function tryTest(stage: Stage, flow: Flow, { ctx, recorded = {}, expected }: FlowTest) {
  const before: Behaviour = { output: expected, error: null, recording: recorded, results: new Map() };
  const after = await play(stage, flow, ctx, recorded);
  // A test that was written by hand may give a step's result, and leave its request open.
  const stated = requestsOf(recorded);
  const isStated = ({ about, step = "" }: Difference) => about === "output" || stated.has(step);
  return { before, after, found: differences(before, after, new Set()).filter(isStated) };
}

export async function runTest(stage: Stage, flow: Flow, test: FlowTest): Promise<TestResult> {
  const { before, after, found } = await tryTest(stage, flow, test);
  const comparison = compare({ before, after, flow }, found, test.ignore ?? []);
  const canAccept = comparison.verdict === "changed" && !after.error;
  const accepted = canAccept ? { ...test, recorded: after.recording, expected: after.output } : undefined;
  return { name: test.name, ...comparison, accepted };
}

export async function runTests(stage: Stage, flow: Flow): Promise<TestResult[]> {
  const results = [];
  for (const test of flow.tests ?? []) results.push(await runTest(stage, flow, test));
  return results;
}
