import { validateFlow } from "@/lib/engine/validate";
import type { Flow } from "@/lib/flow/schema";
import type { EditorState } from "./state";

export interface EditorProblem {
  severity: "error" | "warning";
  code: string;
  message: string;
  step?: string | null;
  /** The config field at fault. */
  field?: string;
}

const sameProblems = (a: readonly EditorProblem[], b: readonly EditorProblem[]) =>
  a.length === b.length &&
  a.every(({ message, severity }, at) => message === b[at]?.message && severity === b[at].severity);

type Problems = Pick<EditorState, "problems" | "problemsByStep">;

/** A list that has not changed stays the same object, so that its step is not drawn again. */
export function findProblems(flow: Flow, before?: Problems): Problems {
  const { errors, warnings } = validateFlow(flow);
  const problems: EditorProblem[] = [
    ...errors.map((problem) => ({ ...problem, severity: "error" as const })),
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
