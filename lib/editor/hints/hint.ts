import type { Json } from "@/lib/flow/json";
import type { RunMode, StepRecord } from "@/lib/flow/record";
import type { Scope } from "@/lib/flow/scope";
import type { CodeConfig } from "@/lib/steps/code/config";
import type { Analysis } from "../completion/analysis";
import { applyEdits, type Span, type TextEdit } from "../completion/suggestion";

/** One click: a change to the step's config, or to how it is tested. */
export interface Fix {
  label: string;
  config?: Record<string, Json | undefined>;
  mode?: "previous";
}

/** The likely cause of a failure or of a surprising output. Text between backticks is code. */
export interface Hint {
  message: string;
  span?: Span;
  fix?: Fix;
}

/** A fault on a line. Lines and columns count from 1. */
export interface Mark {
  line: number;
  column?: number;
  /** The rest of the word, or with no column the whole line, unless given. */
  length?: number;
  severity: "error" | "warning";
  message: string;
}

/** A code step, and how it went. */
export interface Tested {
  config: CodeConfig;
  /** Its names are those that the script really had. */
  script: Analysis;
  record: StepRecord;
  scope: Scope;
  mode: RunMode;
}

export type HintRule = (tested: Tested) => Hint[];

export const codeFix = (label: string, { code }: Analysis, edits: TextEdit[]): Fix => ({
  label,
  config: { code: applyEdits(code, edits) },
});

export const spanOf = ({ from, to }: Span): Span => ({ from, to });

/** Lines and columns count from 1. */
export function placeOf(code: string, offset: number): { line: number; column: number } {
  const lines = code.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
