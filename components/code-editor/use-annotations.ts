import type { editor } from "monaco-editor/editor";
import { useEffect } from "react";
import type { Mark } from "@/lib/editor/hints/hint";
import type { InlineValue } from "@/lib/script/job";
import type { Model, Monaco, MonacoEditor } from "./load-monaco";

export interface Mounted {
  monaco: Monaco;
  editor: MonacoEditor;
  model: Model;
}

const NOTE_CHARS = 80;

function toMarker({ monaco, model }: Mounted, { line, column, length, severity, message }: Mark): editor.IMarkerData {
  const lineNumber = Math.min(Math.max(line, 1), model.getLineCount());
  const lineEnd = model.getLineMaxColumn(lineNumber);
  const startColumn = Math.min(column ?? model.getLineFirstNonWhitespaceColumn(lineNumber), lineEnd - 1) || 1;
  const word = column === undefined ? null : model.getWordAtPosition({ lineNumber, column: startColumn + 1 });
  return {
    startLineNumber: lineNumber,
    endLineNumber: lineNumber,
    startColumn,
    endColumn: length ? startColumn + length : (word?.endColumn ?? lineEnd),
    severity: severity === "error" ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    message,
  };
}

function note({ monaco, model }: Mounted, line: number, text: string, failed: boolean): editor.IModelDeltaDecoration {
  const flat = text.slice(0, NOTE_CHARS + 1).replace(/\s+/g, " ");
  return {
    range: new monaco.Range(line, 1, line, model.getLineMaxColumn(line)),
    options: {
      showIfCollapsed: true,
      isWholeLine: failed,
      className: failed ? "runnel-failed-line" : undefined,
      after: {
        content: `   ${flat.length > NOTE_CHARS ? `${flat.slice(0, NOTE_CHARS)}…` : flat}`,
        inlineClassName: failed ? "runnel-inline-error" : "runnel-inline-value",
        cursorStops: monaco.editor.InjectedTextCursorStops.Left,
      },
    },
  };
}

/** Underlines each mark, and writes an error or else the line's value at the end of its line. */
export function useAnnotations(mounted: Mounted | undefined, marks?: readonly Mark[], values?: readonly InlineValue[]) {
  useEffect(() => {
    if (!mounted || mounted.model.isDisposed()) return;
    const { monaco, editor, model } = mounted;
    const markers = marks?.map((mark) => toMarker(mounted, mark)) ?? [];
    const notes = new Map<number, editor.IModelDeltaDecoration>();
    for (const { line, text } of values ?? [])
      if (line >= 1 && line <= model.getLineCount()) notes.set(line, note(mounted, line, text, false));
    for (const { startLineNumber: line, severity, message } of markers)
      if (severity === monaco.MarkerSeverity.Error) notes.set(line, note(mounted, line, message, true));
    monaco.editor.setModelMarkers(model, "run", markers);
    const decorations = editor.createDecorationsCollection([...notes.values()]);
    return () => decorations.clear();
  }, [mounted, marks, values]);
}
