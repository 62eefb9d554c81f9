import type { RunInfo } from "@/lib/flow/run-info";
import { valueAt } from "@/lib/flow/json";
import type { StepRecord } from "@/lib/flow/record";
import type { Flow, Step } from "@/lib/flow/schema";
import { variableName } from "@/lib/flow/scope";
import type { Style } from "@/lib/script/styles/define-style";

/** A renaming, as one other step meets it. */
export interface Renaming {
  /** As it was before. */
  step: Step;
  to: string;
  /** The renamed step runs before this one. */
  isVisible: boolean;
  /** Several edges lead here, one from the renamed step, so `last_output` is an object by key. */
  isJoined: boolean;
}

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** What a piece of text needs. A doubt is something that may use the old key and cannot be rewritten safely. */
export interface Findings {
  splices: Splice[];
  doubts: { at: number; reason: string }[];
}

export const newMeaning = (what: string): string => `${what} meant something else here, and now means this step.`;

/** Whether the output is in the variable map under the step's key. */
export const isVariable = ({ step, isVisible }: Renaming): boolean => isVisible && variableName(step) === step.key;

/** The names of a style that have a field under the renamed key, found by asking the style for their values. */
export function holdersIn(style: Style, flow: Flow, renaming: Renaming): string[] {
  const { step, isJoined } = renaming;
  const record = { output: null, logs: [], stats: {} } as unknown as StepRecord;
  const scope = {
    ...{ input: {}, event: {}, hasRequest: false, state: {}, vars: {}, selection: [] },
    lastOutput: isJoined ? { [step.key]: null } : null,
    ancestors: [{ step: isVariable(renaming) ? step : { ...step, outputVariable: `not ${step.key}` }, record }],
  };
  const context = { scope, flow, info: {} as RunInfo, stepKey: "", extraInput: {}, env: {}, connections: [] };
  const without = { ...context, scope: { ...scope, lastOutput: null, ancestors: [] } };
  const holders = Object.entries(style.names).filter(
    ([name, { value }]) =>
      // It goes by labels, which `followLabels` rewrites.
      name !== "$node" &&
      valueAt(value(context), [step.key]) !== undefined &&
      valueAt(value(without), [step.key]) === undefined,
  );
  // The guest, and not the style, puts each step on `context`.
  return [...holders.map(([name]) => name), ...(style.features?.context ? ["context"] : [])];
}
