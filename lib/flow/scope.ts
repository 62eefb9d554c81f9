import { isJsonObject, type Json, type JsonObject } from "./json";
import { sharedLazyFields } from "./lazy";
import type { StepRecord } from "./record";
import type { Step } from "./schema";

export interface Finished {
  step: Step;
  record: StepRecord;
  /** The editor has made its output up. */
  isSample?: boolean;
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
  /** By key, the link of each step that can be answered from here. */
  links?: JsonObject;
  /** Inside a loop: the pass of the innermost one. */
  pass?: { item: Json; index: number };
  /** What the step's own expressions came to, each under its placeholder as that is written. */
  expressions?: JsonObject;
}

interface ScopeChanges {
  lastOutput: Json;
  state(): JsonObject;
  ancestors(): readonly Finished[];
  pass?: Scope["pass"];
}

const withDerived = sharedLazyFields<ScopeChanges, Pick<Scope, "state" | "ancestors">>({
  state: (changes) => changes.state(),
  ancestors: (changes) => changes.ancestors(),
});

/** State and ancestors are worked out when first read: doing so for every step would make a long flow quadratic. */
export function deriveScope(from: Scope, changes: ScopeChanges): Scope {
  const { input, event, hasRequest, vars, selection, links, pass } = from;
  const { lastOutput } = changes;
  return withDerived(
    { input, event, hasRequest, vars, selection, links, lastOutput, pass: changes.pass ?? pass },
    changes,
  );
}

/** A loop's scope as one of its passes sees it. */
export const narrowScope = (
  scope: Scope,
  { item, index, lastOutput, state }: NonNullable<Scope["pass"]> & Pick<Scope, "lastOutput" | "state">,
): Scope =>
  deriveScope(scope, { lastOutput, pass: { item, index }, state: () => state, ancestors: () => scope.ancestors });

export function withExpressions(scope: Scope, expressions: JsonObject | undefined): Scope {
  if (!expressions) return scope;
  const same = { lastOutput: scope.lastOutput, state: () => scope.state, ancestors: () => scope.ancestors };
  return Object.assign(deriveScope(scope, same), { expressions });
}

/** The name of a step's output in the variable map. */
export const variableName = (step: Step): string => step.outputVariable || step.key;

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

export const variableMap = (scope: Scope): JsonObject => ({
  ...(isJsonObject(scope.input) && scope.input),
  ...scope.state,
  ...Object.fromEntries(scope.ancestors.map(({ step, record }) => [variableName(step), record.output])),
});

const withHistory = sharedLazyFields<Scope, JsonObject>({ state: (scope) => scope.state, steps: stepOutputs });

/** The names that templates, conditions and the `transform` style share. */
export function commonNames(scope: Scope): JsonObject {
  const { input, lastOutput, event, vars, pass, links } = scope;
  return withHistory({ input, last_output: lastOutput, event, vars, ...pass, ...(links && { $links: links }) }, scope);
}
