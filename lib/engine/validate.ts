import { allSteps, bodyOf, findStep, visibleSteps, type Placed } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import { configOf, definitionOf, errorActionOf } from "@/lib/steps";
import type { ConfigProblem } from "@/lib/steps/define-step";
import { fieldsOf } from "@/lib/steps/field";
import { problemIf } from "@/lib/steps/problems";
import type { RunOptions } from "./options";
import { InvalidFlowError, problemAt, type Problem } from "./problem";
import { graphProblems, unreachableKeys } from "./validate-graph";
import { referenceProblems } from "./validate-references";
import { lostStateProblems } from "./validate-state";

export { InvalidFlowError, type Problem };

export interface Validation {
  errors: Problem[];
  warnings: Problem[];
}

/** A mistyped or foreign field is kept, so that nothing is lost, and reported. */
export const unknownFieldProblems = cached((step: Step): ConfigProblem[] => {
  const known = new Set(fieldsOf(definitionOf(step).config).map(({ name }) => name));
  return Object.keys(step.config)
    .filter((field) => !known.has(field))
    .map((field) => ({
      code: "UNKNOWN_FIELD",
      field,
      severity: "warning",
      message: `A ${step.kind} step has no setting "${field}", so it is ignored.`,
    }));
});

const settingProblems = (flow: Flow, step: Step): ConfigProblem[] =>
  definitionOf(step).check?.(configOf(step), flow) ?? [];

/** The steps that are not disabled, nor inside a loop that is. */
export const enabledSteps = (flow: Flow): Placed[] =>
  allSteps(flow).filter(({ step, loops }) => ![step, ...loops].some(({ disabled }) => disabled));

/** The step as each of its fallbacks would run it, by the fallback's number. A value runs nothing. */
export const fallbackSteps = cached((step: Step): { number: number; step: Step }[] =>
  (errorActionOf(step) === "fallbacks" ? (step.onError?.fallbacks ?? []) : []).flatMap((fallback, at) =>
    "config" in fallback ? { number: at + 1, step: { ...step, config: { ...step.config, ...fallback.config } } } : [],
  ),
);

/** A fallback's faults do not keep the step from running, so they are never fatal. */
export const inFallback = (number: number, { field, severity, message, code }: ConfigProblem): ConfigProblem => ({
  code,
  field: "onError",
  severity: severity === "warning" ? severity : "error",
  message: `Fallback ${number}${field ? `, ${field}` : ""}: ${message}`,
});

/** What is wrong with a step's settings, and with those that its fallbacks put in their place. */
function configProblems(flow: Flow, placed: Placed): ConfigProblem[] {
  const problemsOf = (step: Step) => [
    ...settingProblems(flow, step),
    ...unknownFieldProblems(step),
    ...referenceProblems(flow, { ...placed, step }),
    ...lostStateProblems(flow, { ...placed, step }),
  ];
  const own = problemsOf(placed.step);
  const isNew = ({ field, message }: ConfigProblem) =>
    !own.some((one) => one.field === field && one.message === message);
  return [
    ...own,
    ...fallbackSteps(placed.step).flatMap(({ number, step }) =>
      problemsOf(step)
        .filter(isNew)
        .map((problem) => inFallback(number, problem)),
    ),
  ];
}

/** All that is wrong with a loaded flow, but for the syntax of its code: see `syntaxProblems`. Errors block Publish. */
export function validateFlow(flow: Flow): Validation {
  const unreachable = unreachableKeys(flow);
  const stepProblems = enabledSteps(flow).flatMap((placed) => {
    const { step, loops } = placed;
    const problems = [
      ...problemIf(
        loops.length === 0 &&
          unreachable.has(step.key) &&
          "No path leads here from the trigger, so this step never runs.",
        {
          code: "UNREACHABLE_STEP",
          severity: "warning",
        },
      ),
      ...problemIf(bodyOf(step)?.steps.length === 0 && "The loop has no steps in it.", {
        code: "EMPTY_LOOP",
        severity: "warning",
      }),
      ...problemIf(
        step.onError?.action === "fallbacks" &&
          !step.onError.fallbacks?.length &&
          "There are no fallbacks to try, so an error stops the run.",
        {
          code: "NO_FALLBACKS",
          field: "onError",
          severity: "warning",
        },
      ),
      ...configProblems(flow, placed),
    ];
    return problems.map((problem) => problemAt(step.key, problem));
  });
  const problems = [...graphProblems(flow), ...stepProblems];
  return {
    errors: problems.filter(({ severity }) => severity !== "warning"),
    warnings: problems.filter(({ severity }) => severity === "warning"),
  };
}

export function stepsThatRun(flow: Flow, { mode = "flow", step: key }: Pick<RunOptions, "mode" | "step">): Step[] {
  if (mode === "flow") {
    const unreachable = unreachableKeys(flow);
    return flow.steps.filter((step) => !unreachable.has(step.key));
  }
  const tested = key === undefined ? undefined : findStep(flow, key)?.step;
  if (tested) return mode === "previous" ? [...visibleSteps(flow, tested.key), tested] : [tested];
  const message =
    key === undefined ? `The mode "${mode}" tests one step: name it in "step".` : `The flow has no step "${key}".`;
  throw new InvalidFlowError([problemAt(null, { code: "UNKNOWN_STEP", severity: "fatal", message })]);
}

/** Refuses a run that cannot work. A half-written step that the run would not execute is no obstacle. */
export function assertRunnable(flow: Flow, options: Pick<RunOptions, "mode" | "step"> = {}): void {
  const fatalProblems = (step: Step): Problem[] => {
    if (step.disabled || step.pinned) return [];
    const own = settingProblems(flow, step).filter(({ severity }) => severity === "fatal");
    return [
      ...own.map((problem) => problemAt(step.key, problem)),
      ...(bodyOf(step)?.steps.flatMap(fatalProblems) ?? []),
    ];
  };
  const problems = [...graphProblems(flow), ...stepsThatRun(flow, options).flatMap(fatalProblems)];
  if (problems.length > 0) throw new InvalidFlowError(problems);
}
