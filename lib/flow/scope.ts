import type { Json, JsonObject } from "./json";
import type { StepRecord } from "./record";
import type { Step } from "./schema";

export interface Finished {
  step: Step;
  record: StepRecord;
}

/** All that one step can read. */
export interface Scope {
  input: Json;
  event: JsonObject;
  /** Whether `event` came from a request, or was made up from `input`. */
  hasRequest: boolean;
  lastOutput: Json;
  state: JsonObject;
  vars: JsonObject;
  selection: Json[];
  /** The finished ancestors, in run order. */
  ancestors: readonly Finished[];
  /** Inside a loop: the pass of the innermost one. */
  pass?: { item: Json; index: number };
}

export const stepOutputs = (scope: Scope): JsonObject =>
  Object.fromEntries(scope.ancestors.map(({ step, record }) => [step.key, record.output]));

/** `$steps`: each ancestor with its stats, and its logs as lines of text. */
export const stepDetails = (scope: Scope): JsonObject =>
  Object.fromEntries(
    scope.ancestors.map(({ step, record }) => [
      step.key,
      { output: record.output, stats: { ...record.stats }, logs: record.logs.map(({ text }) => text) },
    ]),
  );

/** The variable map without the fields of `input`, which a caller controls. */
export const ownVariables = (scope: Scope): JsonObject => ({
  ...scope.state,
  ...Object.fromEntries(scope.ancestors.map(({ step, record }) => [step.outputVariable || step.key, record.output])),
});

export const variableMap = (scope: Scope): JsonObject => ({
  ...(typeof scope.input === "object" && !Array.isArray(scope.input) && scope.input),
  ...ownVariables(scope),
});

/** The names that templates, conditions and the `transform` style share. */
export const commonNames = (scope: Scope): JsonObject => ({
  input: scope.input,
  last_output: scope.lastOutput,
  state: scope.state,
  event: scope.event,
  steps: stepOutputs(scope),
  vars: scope.vars,
  ...scope.pass,
});
