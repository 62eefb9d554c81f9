import { problemAt } from "@/lib/engine/problem";
import { enabledSteps, validateFlow } from "@/lib/engine/validate";
import { snippetsOf } from "@/lib/engine/validate-syntax";
import { bodyOf } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Flow, Graph, Step } from "@/lib/flow/schema";
import type { Problem } from "@/lib/sdk";
import type { EditorState } from "./state";

export interface EditorProblem {
  severity: "error" | "warning";
  code: string;
  message: string;
  step?: string | null;
  /** The config field at fault. */
  field?: string;
}

/** A step reads something that it would not find, or is written for names that it does not have. */
export interface Breakage extends EditorProblem {
  step: string;
  /** The step that it expects something from, if the flow has it. */
  cause?: string;
  /** The field, or the template's path. */
  name?: string;
}

/** What the server made of a step's code, when that had this stamp. */
export interface CheckedCode {
  stamp: string;
  problems: Problem[];
}

/** Changes with a step's code, and is empty when it has none. */
export const codeStampOf = cached((step: Step): string => {
  const code = [...snippetsOf(step), ...(step.config.scriptId ? [step.config.scriptId] : [])];
  return code.length > 0 ? JSON.stringify(code) : "";
});

/** The message without the step and field that open it, for where those are already shown. */
export const detailOf = (problem: EditorProblem): string =>
  problem.message.replace(problemAt(problem.step ?? null, { ...problem, message: "" }).message, "");

const sameProblems = (a: readonly EditorProblem[], b: readonly EditorProblem[]) =>
  a.length === b.length &&
  a.every(({ message, severity }, at) => message === b[at]?.message && severity === b[at].severity);

const sameBut = (a: object, b: object, ...ignored: string[]) =>
  Object.keys({ ...a, ...b }).every((name) => ignored.includes(name) || Reflect.get(a, name) === Reflect.get(b, name));

/** Whether an edit only moved things or changed notes, which makes no problem come or go. */
export function onlyRearranged(a: Graph, b: Graph): boolean {
  if (!sameBut(a, b, "steps", "notes") || a.steps.length !== b.steps.length) return false;
  return a.steps.every((step, at) => {
    const other = b.steps[at] ?? step;
    if (sameBut(step, other, "position")) return true;
    const [body, otherBody] = [bodyOf(step), bodyOf(other)];
    const isSameLoop = sameBut(step, other, "position", "config") && sameBut(step.config, other.config, "body");
    return !!body && !!otherBody && isSameLoop && onlyRearranged(body, otherBody);
  });
}

type Problems = Pick<EditorState, "problems" | "problemsByStep">;

/** A list that has not changed stays the same object, so that its step is not drawn again. */
export function findProblems(flow: Flow, before?: Problems & Pick<EditorState, "breakages" | "checkedCode">): Problems {
  const { errors, warnings } = validateFlow(flow);
  const unparsed = enabledSteps(flow).flatMap(({ step }) => {
    const checked = before?.checkedCode.get(step.key);
    return checked?.problems.length && checked.stamp === codeStampOf(step) ? checked.problems : [];
  });
  const problems: EditorProblem[] = [
    ...[...errors, ...unparsed].map((problem) => ({ ...problem, severity: "error" as const })),
    ...(before?.breakages ?? []),
    ...warnings.map((problem) => ({ ...problem, severity: "warning" as const })),
  ];
  const problemsByStep = new Map<string, readonly EditorProblem[]>();
  for (const problem of problems) {
    if (problem.step) problemsByStep.set(problem.step, [...(problemsByStep.get(problem.step) ?? []), problem]);
  }
  for (const [key, list] of problemsByStep) {
    const old = before?.problemsByStep.get(key);
    if (old && sameProblems(old, list)) problemsByStep.set(key, old);
  }
  return { problems, problemsByStep };
}
