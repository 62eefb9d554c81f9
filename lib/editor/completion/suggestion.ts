import { gapsText, sampleText, typeText, type Dialect } from "../shapes/describe";
import type { Shape } from "../shapes/shape";

/** Offsets into a text. */
export interface Span {
  from: number;
  to: number;
}

export interface TextEdit extends Span {
  text: string;
}

export type SuggestionKind = "field" | "variable" | "function" | "class" | "module" | "keyword" | "value";

/** One row of the completion list. Accepting it makes its own edit, and those in `alsoEdit`. */
export interface Suggestion extends TextEdit {
  label: string;
  kind: SuggestionKind;
  /** What the text typed since `from` is matched against, when that is not the label. */
  filter?: string;
  type?: string;
  sample?: string;
  doc?: string;
  /** Lower comes first. */
  rank: number;
  alsoEdit?: TextEdit[];
}

export const RANK = { data: 0, local: 1, builtIn: 2, keyword: 3 } as const;

export interface Hover extends Span {
  /** Source text, such as `email: str`. */
  signature: string;
  sample?: string;
  doc?: string;
}

const SAMPLE_CHARS = 240;

export const describeShape = (shape: Shape, dialect?: Dialect) => ({
  type: [typeText(shape, dialect), gapsText(shape, dialect)].filter(Boolean).join(" · "),
  sample: sampleText(shape, SAMPLE_CHARS, dialect),
});

/** The edits must not overlap. */
export const applyEdits = (text: string, edits: readonly TextEdit[]): string =>
  edits
    .toSorted((a, b) => b.from - a.from)
    .reduce((edited, edit) => edited.slice(0, edit.from) + edit.text + edited.slice(edit.to), text);
