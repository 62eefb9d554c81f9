import { v7 as timeOrderedId } from "uuid";
import type { RunSummary } from "@/lib/sdk";

type Given = Pick<
  RunSummary,
  "flowId" | "flowName" | "version" | "source" | "mode" | "step" | "isTest" | "status" | "parentRunId" | "retryOf"
>;

export function newRunSummary(given: Given): RunSummary {
  const id = timeOrderedId();
  // Time filters look at ids, so the two must agree to the millisecond.
  const createdAt = new Date(Number.parseInt(id.slice(0, 13).replace("-", ""), 16)).toISOString();
  return { id, ...given, error: null, createdAt, finishedAt: null, durationMs: null };
}

/** The times of a run that ends now. `startedAtMs` is from `performance.now()`. */
export const endTimes = (startedAtMs: number) => ({
  finishedAt: new Date().toISOString(),
  durationMs: Math.round((performance.now() - startedAtMs) * 1000) / 1000,
});
