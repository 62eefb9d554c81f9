import { findStep } from "@/lib/flow/graph";
import type { JsonChange } from "@/lib/flow/json-changes";
import type { Flow } from "@/lib/flow/schema";
import { abridge } from "@/lib/recording/describe";
import type { Comparison, Finding } from "@/lib/sdk/replay";
import { definitionOf } from "@/lib/steps";
import type { Behaviour } from "./behaviour";
import { digest } from "../../base/digest";
import type { Difference } from "./differences";
import { isIgnored } from "./ignore";
import { settingsMessage } from "./settings";

const CHANGES_A_FINDING = 20;
const MAX_FINDINGS = 20;
const MAX_SHOWN_BYTES = 4096;

export const isIncomplete = ({ error }: Behaviour): boolean => error?.reason === "needs-server";

function firstChanges(changes: Iterable<JsonChange>, ignored: ReadonlySet<string>): JsonChange[] {
  const first: JsonChange[] = [];
  for (const { path, before, after } of changes) {
    if (isIgnored({ path, before, after }, ignored)) continue;
    const [was, is] = [before, after].map((value) =>
      value === undefined ? value : abridge(value, digest, MAX_SHOWN_BYTES),
    );
    if (first.push({ path, before: was, after: is }) === CHANGES_A_FINDING) break;
  }
  return first;
}

function endingMessage(before: Behaviour, { error }: Behaviour): string {
  if (!error)
    return before.error
      ? `The run now succeeds. Without the edit it fails at ${before.error.step}.`
      : "The output is different.";
  return `The run ${before.error ? "still" : "now"} fails, at ${error.step}: ${error.message}`;
}

/** `depth` is the length of a path to one whole request or result. */
function wholly(changes: JsonChange[], depth: number): "added" | "removed" | undefined {
  if (changes.some(({ path }) => path.length > depth)) return undefined;
  if (changes.every(({ before }) => before === undefined)) return "added";
  return changes.every(({ after }) => after === undefined) ? "removed" : undefined;
}

function requestMessage(flow: Flow, key: string, changes: JsonChange[]): string {
  const step = findStep(flow, key)?.step;
  const { passesOn, onlyWaitsForTime } = step ? definitionOf(step) : {};
  const change = wholly(changes, 3);
  if (onlyWaitsForTime)
    return `${key} would ${change === "removed" ? "no longer wait" : change ? "now wait" : "now wait for another time"}.`;
  const [verb, thing] = passesOn ? ["give the caller", "answer"] : ["send", "request"];
  if (change === "removed") return `${key} would no longer ${verb} this ${thing}.`;
  return `${key} would now ${verb} a ${change ? "new" : "different"} ${thing}.`;
}

function stepMessage(key: string, changes: JsonChange[]): string {
  const change = wholly(changes, 2);
  if (!change) return `${key} gives a different result.`;
  return change === "added" ? `${key} now runs.` : `${key} no longer runs.`;
}

/** Puts what differs into words. `flow` is the one that gave `after`. */
export function compare(
  { before, after, flow }: { before: Behaviour; after: Behaviour; flow: Flow },
  found: Difference[],
  ignored: string[] = [],
): Comparison {
  const paths = new Set(ignored);
  const incomplete = isIncomplete(after);
  const findings = found.flatMap(({ about, step = "", changes: all }): Finding[] => {
    if (about === "output" && incomplete)
      return [{ about, message: `The replay stops at ${after.error?.step}. ${after.error?.message}`, changes: [] }];
    const changes = firstChanges(all, paths);
    if (changes.length === 0) return [];
    if (about === "settings") return [{ about, message: settingsMessage(changes), changes }];
    if (about === "output")
      return [{ about, message: endingMessage(before, after), changes: after.error ? [] : changes }];
    const message = about === "request" ? requestMessage(flow, step, changes) : stepMessage(step, changes);
    return [{ about, step, message, changes }];
  });
  // A changed setting is certain, however far the replay got.
  const verdict =
    incomplete && findings[0]?.about !== "settings" ? "incomplete" : findings.length > 0 ? "changed" : "same";
  return { verdict, findings: findings.slice(0, MAX_FINDINGS), ignored };
}
