import ts from "typescript";
import { IMPORT_NAMES } from "@/lib/script/library-catalog";
import type { Note } from "../data-types";
import { RANK, type Span, type Suggestion, type SuggestionKind } from "../suggestion";
import { DECLARATIONS_FILE } from "./project";

const KINDS: Partial<Record<string, SuggestionKind>> = {
  keyword: "keyword",
  property: "field",
  getter: "field",
  method: "function",
  function: "function",
  "local function": "function",
  class: "class",
  interface: "class",
  type: "class",
  module: "module",
  string: "value",
};

export const spanOf = ({ start, length }: ts.TextSpan): Span => ({ from: start, to: start + length });

/** The type and sample of a name or field that comes from the user's data. */
export function noteAt(source: ts.SourceFile | undefined, start: number): Note | undefined {
  if (source?.fileName !== DECLARATIONS_FILE) return undefined;
  const end = source.text.lastIndexOf("\n", start);
  const line = source.text.slice(source.text.lastIndexOf("\n", end - 1) + 1, end);
  return line.startsWith("//{") ? (JSON.parse(line.slice(2)) as Note) : undefined;
}

function noteOf(symbol: ts.Symbol | undefined): Note | undefined {
  const declaration = symbol?.declarations?.[0];
  return declaration && noteAt(declaration.getSourceFile(), declaration.getStart());
}

function rankOf({ kind, kindModifiers, symbol }: ts.CompletionEntry, path: string): number {
  if (kind === ts.ScriptElementKind.keyword || kindModifiers?.includes("deprecated")) return RANK.keyword;
  const file = symbol?.declarations?.[0]?.getSourceFile().fileName;
  return file === path || file === DECLARATIONS_FILE ? RANK.local : RANK.builtIn;
}

export function suggest(service: ts.LanguageService, path: string, code: string, offset: number): Suggestion[] {
  const before = code.slice(Math.max(0, offset - 200), offset);
  const specifier = /\b(?:from|import)\s*\(?["']([\w-]*)$/.exec(before)?.[1];
  if (specifier !== undefined) {
    const place = { from: offset - specifier.length, to: offset };
    return IMPORT_NAMES.map((label) => ({ ...place, label, text: label, kind: "module", rank: RANK.data }));
  }

  const word = { from: offset - (/[\p{ID_Continue}$]*$/u.exec(before)?.[0].length ?? 0), to: offset };
  const found = service.getCompletionsAtPosition(path, offset, {
    includeSymbol: true,
    includeCompletionsWithInsertText: true,
    quotePreference: "double",
  });
  // In JavaScript the service also offers every word of the file, as a `warning`. In empty quotes it offers those.
  const entries = (found?.entries ?? []).filter(({ name, kind }) => name && kind !== ts.ScriptElementKind.warning);
  const rows = entries.map((entry): Suggestion => {
    const note = noteOf(entry.symbol);
    const span = entry.replacementSpan ? spanOf(entry.replacementSpan) : word;
    return {
      ...note,
      from: span.from,
      to: Math.max(span.to, offset),
      label: entry.name,
      text: entry.insertText ?? entry.name,
      // A key that needs brackets replaces the dot before it.
      filter: span.from < word.from && code[span.from] === "." ? `.${entry.name}` : undefined,
      kind: KINDS[entry.kind] ?? "variable",
      rank: note ? RANK.data : rankOf(entry, path),
    };
  });
  return [...new Map(rows.map((row) => [row.label, row])).values()];
}
