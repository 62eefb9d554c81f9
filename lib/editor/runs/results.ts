import { allSteps, bodyOf, findStep } from "@/lib/flow/graph";
import type { Flow } from "@/lib/flow/schema";
import type { RunStep, RunSteps } from "@/lib/sdk";
import type { EditorState, StepResult } from "../state";

type Results = EditorState["results"];

/** The keys of the steps inside a loop, however deep. */
export function keysInside(flow: Flow, loopKey: string): string[] {
  const loop = findStep(flow, loopKey)?.step;
  const body = loop && bodyOf(loop);
  return body ? allSteps(body).map(({ step }) => step.key) : [];
}

/** A record that was only copied from an earlier run does not replace the original. */
export function withRecords(results: Results, records: RunSteps, run: StepResult["run"], drop: string[] = []): Results {
  const next = new Map(results);
  for (const key of drop) next.delete(key);
  for (const [key, record] of Object.entries(records)) {
    if (record.source !== "recorded" || !next.has(key)) next.set(key, { record, run });
  }
  return next;
}

/** The pass worth showing: the first that failed, or else the one shown before if the loop still has it. */
export const passToShow = ({ failedPasses, passCount = 0 }: RunStep, before = 0): number =>
  failedPasses?.[0] ?? (before < passCount ? before : 0);
