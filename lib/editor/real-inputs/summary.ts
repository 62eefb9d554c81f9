// What the judgements of a step's real inputs come to.
import type { Failure } from "@/lib/flow/failure";
import type { RealInput } from "@/lib/sdk/real-inputs";
import type { Judgement, Verdict } from "./judge";

type Judgements = readonly (Judgement | undefined)[];

const counted = (count: number, one: string, many: string) => `${count} ${count === 1 ? one : many}`;

export function headlineOf(inputs: readonly RealInput[], judgements: Judgements): string {
  const count = (verdict: Verdict) => judgements.filter((one) => one?.verdict === verdict).length;
  const failures = inputs.filter(({ error }) => error).length;
  const [fixed, changed, broken, unknown] = [count("fixed"), count("changed"), count("broken"), count("unknown")];
  const others = unknown > 0 ? "other " : "";
  return [
    fixed > 0 && `${fixed} of ${counted(failures, "failure", "failures")} now ${fixed === 1 ? "passes" : "pass"}.`,
    fixed === 0 &&
      count("failing") > 0 &&
      `${counted(count("failing"), "failure still fails", "failures still fail")}.`,
    broken > 0 && `${counted(broken, "run that succeeded now fails", "runs that succeeded now fail")}.`,
    changed > 0 && `${counted(changed, "run that succeeded gives", "runs that succeeded give")} another output.`,
    unknown > 0 && `${unknown} cannot be judged in the browser.`,
    broken + changed === 0 && count("same") > 0 && `No ${others}run that succeeded changes.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export interface FailureGroup {
  /** That of the first. */
  error: Failure;
  indexes: number[];
}

/** Messages that differ only in the value that they quote are one failure. */
const kindOf = ({ line, message }: Failure) =>
  `${line} ${message.slice(0, 300).replace(/(?<!reading |property |KeyError: )(["'`])[^"'`]*\1(?!\w)|\d+(\.\d+)?/g, "_")}`;

/** The inputs that fail on the code as it is now, the commonest failure first. */
export function groupFailures(judgements: Judgements): FailureGroup[] {
  const groups = new Map<string, FailureGroup>();
  for (const [at, { verdict, error } = { verdict: undefined, error: undefined }] of judgements.entries()) {
    if (!error || verdict === "unknown") continue;
    const kind = kindOf(error);
    if (!groups.get(kind)?.indexes.push(at)) groups.set(kind, { error, indexes: [at] });
  }
  return [...groups.values()].sort((a, b) => b.indexes.length - a.indexes.length);
}

/** The lines that no input ran. An input that stopped for want of the server may have gone on to any, so then there are none. */
export function unreachedLines(judgements: Judgements): number[] {
  if (judgements.some((one) => !one?.coverage || one.verdict === "unknown")) return [];
  const ran = new Set(judgements.flatMap((one) => one?.coverage?.ran ?? []));
  return judgements[0]?.coverage?.missed.filter((line) => !ran.has(line)) ?? [];
}

/** The failed runs in which every input that failed now passes, oldest first. */
export function runsThatNowPass(inputs: readonly RealInput[], judgements: Judgements): string[] {
  const passes = new Map<string, boolean>();
  for (const [at, { runId, canRetry }] of inputs.entries())
    if (canRetry) passes.set(runId, passes.get(runId) !== false && judgements[at]?.verdict === "fixed");
  return [...passes].flatMap(([runId, isFixed]) => (isFixed ? runId : [])).sort();
}
