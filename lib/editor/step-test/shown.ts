import { idleRecord } from "@/lib/engine/records";
import { jsonEqual } from "@/lib/flow/json";
import type { StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { defaultRuntime, RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { configOf, outPortsOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { portsTaken } from "../runs/ports-taken";
import type { StepResult } from "../state";
import { isUnchanged, ranSubject, type Subject } from "../subject";
import type { Previewed } from "./state";

/** The record on show in the test panel, and where it is from. */
export interface Shown {
  /** `last` is an earlier run on the server, shown because the preview cannot give anything. */
  source: "preview" | "server" | "pinned" | "last";
  record: StepRecord;
  /** The step as it is now would give this, so it may be pinned. */
  isCurrent: boolean;
  /** After a server run: what the preview gave for the same step and input, where it could run. */
  preview?: { record: StepRecord; matches: boolean };
}

export const needsServer = (record: StepRecord | undefined): boolean => record?.error?.reason === "needs-server";

// Runtimes word their errors differently, so two failures agree when they are of one kind and on one line.
export const agree = (a: StepRecord, b: StepRecord) =>
  a.error?.reason === b.error?.reason && a.error?.line === b.error?.line && jsonEqual(a.output, b.output);

/** What to show of a record, to compare it with another. */
export const outcomeOf = ({ error, output }: StepRecord) => (error ? { error: error.message } : output);

export function chooseShown(
  subject: Subject,
  previewed: Previewed | undefined,
  result: StepResult | undefined,
): Shown | undefined {
  const { pinned, disabled } = subject.step;
  if (pinned && !disabled)
    return { source: "pinned", record: idleRecord("succeeded", { output: pinned.output }), isCurrent: true };

  const record = needsServer(previewed?.record) ? undefined : previewed?.record;
  const ran =
    result && ["succeeded", "failed"].includes(result.record.status) && !result.record.source ? result : undefined;
  if (ran && ranSubject(ran.run, subject)) {
    const preview =
      record && previewed?.subject === subject ? { record, matches: agree(record, ran.record) } : undefined;
    return { source: "server", record: ran.record, preview, isCurrent: true };
  }
  if (record) return { source: "preview", record, isCurrent: previewed?.subject === subject };
  // An Email step shows its message as it is now, which says more than an old receipt.
  if (!ran || !needsServer(previewed?.record) || subject.step.kind === "email") return undefined;
  const isCurrent = isUnchanged(ran.run.flow, subject.flow, subject.step.key);
  // The edit may well be the fix, and the old error would ask for it again.
  return ran.record.error && !isCurrent ? undefined : { source: "last", record: ran.record, isCurrent };
}

/** What a person should know before trusting the output. */
export function sourceNotes(step: Step, { source, record, isCurrent }: Shown, scope?: Scope): string[] {
  if (source === "pinned") return ["Tests use this in place of running the step"];
  if (source === "last") return [`From ${isCurrent ? "an earlier run" : "before the latest edit"}`];
  const notes = [];
  if (step.disabled) notes.push("Disabled, so it passes last_output on");
  const ports = (outPortsOf(step).length > 1 && portsTaken(step, record)) || [];
  if (ports.length > 0) notes.push(`Leaves by ${new Intl.ListFormat("en").format(ports)}`);
  if (source === "preview" && step.kind === "code") {
    const { language, runtime = defaultRuntime(language) } = configOf(step) as CodeConfig;
    const [inBrowser, onServer] = [defaultRuntime(language), runtime].map((one) => RUNTIME_DEFINITIONS[one].label);
    notes.push(inBrowser === onServer ? `${inBrowser}, in your browser` : `${inBrowser} standing in for ${onServer}`);
  }
  for (const [from, words] of [
    ["pinned", "pinned"],
    ["recorded", "last"],
  ]) {
    const keys = scope?.ancestors.filter((one) => one.record.source === from).map((one) => one.step.key) ?? [];
    if (keys.length > 0 && (source === "preview" || from === "pinned"))
      notes.push(`Uses the ${words} output of ${keys.join(", ")}`);
  }
  return notes;
}
