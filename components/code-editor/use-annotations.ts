import type { editor } from "monaco-editor/editor";
import { useEffect, useState } from "react";
import type { Mark } from "@/lib/editor/hints/hint";
import type { InlineValue } from "@/lib/script/job";
import type { Model, Monaco, MonacoEditor } from "./load-monaco";

export interface Mounted {
  monaco: Monaco;
  editor: MonacoEditor;
  model: Model;
}

const GAP = "  ";
const MIN_NOTE_CHARS = 12;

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

/** Cuts a note to the room left on its line, so that lines do not move as notes come and go. */
function fit({ monaco, editor, model }: Mounted, line: number, text: string): string {
  const columns = editor.getOption(monaco.editor.EditorOption.wrappingInfo).wrappingColumn;
  const length = model.getLineLength(line);
  // A wrapped line's last row starts with an indent and with the word that did not fit.
  const used = length < columns ? length : (length % columns) + MIN_NOTE_CHARS;
  const left = columns - used - GAP.length - 1;
  const room = left < MIN_NOTE_CHARS ? Math.floor(columns / 2) : left;
  const flat = text.slice(0, room + 1).replace(/\s/g, "\u00a0");
  return flat.length > room ? `${flat.slice(0, room - 1)}…` : flat;
}

function note(mounted: Mounted, line: number, text: string, failed: boolean): editor.IModelDeltaDecoration {
  const { monaco, model } = mounted;
  return {
    range: new monaco.Range(line, 1, line, model.getLineMaxColumn(line)),
    options: {
      showIfCollapsed: true,
      isWholeLine: failed,
      className: failed ? "runnel-failed-line" : undefined,
      after: {
        content: GAP + fit(mounted, line, text),
        inlineClassName: failed ? "runnel-inline-error" : "runnel-inline-value",
        cursorStops: monaco.editor.InjectedTextCursorStops.Left,
      },
    },
  };
}

/** Underlines each mark, and writes an error or else the line's value at the end of its line. */
export function useAnnotations(mounted: Mounted | undefined, marks?: readonly Mark[], values?: readonly InlineValue[]) {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const listener = mounted?.editor.onDidLayoutChange((layout) => setWidth(layout.width));
    return () => listener?.dispose();
  }, [mounted]);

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
  }, [mounted, marks, values, width]);
}
