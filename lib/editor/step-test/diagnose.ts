import { stringifyJson } from "@/lib/flow/json-text";
import type { StepRecord } from "@/lib/flow/record";
import type { Scope } from "@/lib/flow/scope";
import { configOf } from "@/lib/steps";
import type { CodeConfig } from "@/lib/steps/code/config";
import { findHints, placeOf, type Hint } from "../hints";
import { EMPTY_STATE } from "../hints/data-hints";
import type { Mark } from "../hints/hint";
import { scriptEnvironment } from "../completion/names";
import type { Subject } from "../subject";

export const hasOwnCode = ({ scriptId, codeFrom }: CodeConfig): boolean => scriptId == null && codeFrom == null;

/** The hints for how a step went, and what to mark in its code. */
export function diagnose(
  { flow, step, mode }: Subject,
  record: StepRecord,
  scope?: Scope,
): { hints: Hint[]; marks: Mark[] } {
  if (step.disabled) return { hints: [], marks: [] };
  if (step.kind !== "code") {
    const lacksState = mode === "node" && scope && Object.keys(scope.state).length === 0;
    return { hints: lacksState && /\bstate[.[]/.test(stringifyJson(step.config)) ? [EMPTY_STATE] : [], marks: [] };
  }
  const config = configOf(step) as CodeConfig;
  const { line, column, message = "" } = record.error ?? {};
  const failure: Mark[] = line === undefined ? [] : [{ line, column, severity: "error", message }];
  if (!hasOwnCode(config)) return { hints: [], marks: failure };
  const names = scope ? scriptEnvironment({ flow, stepKey: step.key, config }, [scope]).names : [];
  const hints = scope ? findHints({ config, names, record, scope, mode }) : [];
  const marks = hints.flatMap(({ span, message }): Mark[] =>
    span ? [{ ...placeOf(config.code, span.from), length: span.to - span.from, severity: "warning", message }] : [],
  );
  return { hints, marks: [...marks, ...failure] };
}
