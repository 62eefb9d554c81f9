import type { IMarkdownString, IRange, languages } from "monaco-editor/editor";
import type { Hover, Span, Suggestion, SuggestionKind, TextEdit } from "@/lib/editor/completion/suggestion";
import type { Model, Monaco } from "./load-monaco";

const KINDS = {
  field: "Field",
  variable: "Variable",
  function: "Function",
  class: "Class",
  module: "Module",
  keyword: "Keyword",
  value: "Constant",
} as const satisfies Record<SuggestionKind, string>;

const ROW_SAMPLE_CHARS = 32;

export function rangeOf(model: Model, { from, to }: Span): IRange {
  const [start, end] = [model.getPositionAt(from), model.getPositionAt(to)];
  return {
    startLineNumber: start.lineNumber,
    startColumn: start.column,
    endLineNumber: end.lineNumber,
    endColumn: end.column,
  };
}

export const toEdit = (model: Model, edit: TextEdit) => ({ range: rangeOf(model, edit), text: edit.text });

/** The fence is longer than any run of backticks inside it, so users' data stays text. */
function fenced(text: string, language: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function toMarkdown(model: Model, { signature, sample, doc }: Partial<Hover>): IMarkdownString {
  const language = model.getLanguageId();
  const parts = [signature && fenced(signature, language), sample && fenced(sample, language), doc];
  return { value: parts.filter(Boolean).join("\n\n") };
}

export function toCompletion(monaco: Monaco, model: Model, row: Suggestion, at: number): languages.CompletionItem {
  const { label, type, sample = "" } = row;
  const shortSample = sample.length > ROW_SAMPLE_CHARS ? `${sample.slice(0, ROW_SAMPLE_CHARS - 1)}…` : sample;
  return {
    label: { label, detail: type && `${type.startsWith("(") ? "" : "  "}${type}`, description: shortSample },
    kind: monaco.languages.CompletionItemKind[KINDS[row.kind]],
    insertText: row.text,
    filterText: row.filter,
    sortText: `${row.rank}${String(at).padStart(5, "0")}`,
    range: rangeOf(model, row),
    additionalTextEdits: row.alsoEdit?.map((edit) => toEdit(model, edit)),
    documentation: sample || row.doc ? toMarkdown(model, row) : undefined,
  };
}
