import type { editor } from "monaco-editor/editor";
import { useEffect, useMemo, useState } from "react";
import { formatCount } from "@/components/ui";
import type { LinePasses } from "@/lib/editor/debugger/shown";
import type { Mark } from "@/lib/editor/hints/hint";
import { cutAt } from "@/lib/flow/cut-text";
import type { InlineValue } from "@/lib/script/job";
import type { Model, Monaco, MonacoEditor } from "./load-monaco";

export interface Mounted {
  monaco: Monaco;
  editor: MonacoEditor;
  model: Model;
}

export interface LineNotes {
  passes?: readonly LinePasses[];
  /** Errors are only underlined, and their lines keep their values. */
  quietErrors?: boolean;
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
function fit({ monaco, editor, model }: Mounted, line: number, text: string, taken: number): string {
  const columns = editor.getOption(monaco.editor.EditorOption.wrappingInfo).wrappingColumn;
  const length = model.getLineLength(line) + taken;
  // A wrapped line's last row starts with an indent and with the word that did not fit.
  const used = length < columns ? length : (length % columns) + MIN_NOTE_CHARS;
  const left = columns - used - GAP.length - 1;
  const room = left < MIN_NOTE_CHARS ? Math.floor(columns / 2) : left;
  const flat = text.slice(0, room + 1).replace(/\s/g, "\u00a0");
  return flat.length > room ? cutAt(flat, room - 1) : flat;
}

const passLabel = ({ pass, count }: LinePasses) => `${pass ? `${formatCount(pass)}/` : "×"}${formatCount(count)}`;

/** The gap is text, because a margin would carry the cursor and a squiggle at the line's end along with it. */
function passChip({ monaco, model }: Mounted, line: number, content: string): editor.IModelDeltaDecoration[] {
  const end = model.getLineMaxColumn(line);
  const { Left, None } = monaco.editor.InjectedTextCursorStops;
  return [
    { content: GAP, inlineClassName: "runnel-inline-gap", cursorStops: Left },
    { content, inlineClassName: "runnel-inline-pass", inlineClassNameAffectsLetterSpacing: true, cursorStops: None },
  ].map((before) => ({
    range: new monaco.Range(line, end, line, end),
    options: {
      showIfCollapsed: true,
      // It stays at the end of the line as that is typed on.
      stickiness: monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
      before,
    },
  }));
}

function note(mounted: Mounted, line: number, text: string, failed: boolean, chip = ""): editor.IModelDeltaDecoration {
  const { monaco, model } = mounted;
  return {
    range: new monaco.Range(line, 1, line, model.getLineMaxColumn(line)),
    options: {
      showIfCollapsed: true,
      isWholeLine: failed,
      className: failed ? "runnel-failed-line" : undefined,
      after: {
        content: (chip ? " " : GAP) + fit(mounted, line, text, chip ? chip.length + GAP.length : 0),
        inlineClassName: failed ? "runnel-inline-error" : "runnel-inline-value",
        cursorStops: monaco.editor.InjectedTextCursorStops[chip ? "None" : "Left"],
      },
    },
  };
}

/** Underlines each mark, and writes an error or else the line's value at the end of its line. */
export function useAnnotations(
  mounted: Mounted | undefined,
  given?: readonly Mark[],
  values?: readonly InlineValue[],
  { passes, quietErrors }: LineNotes = {},
) {
  // Each change of decorations has Monaco lay the lines out again.
  const marks = given?.length ? given : undefined;
  const decorations = useMemo(() => mounted?.editor.createDecorationsCollection(), [mounted]);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const listener = mounted?.editor.onDidLayoutChange((layout) => setWidth(layout.width));
    return () => listener?.dispose();
  }, [mounted]);

  useEffect(() => {
    if (!mounted || mounted.model.isDisposed()) return;
    const { monaco, model } = mounted;
    const markers = marks?.map((mark) => toMarker(mounted, mark)) ?? [];
    const notes = new Map<number, editor.IModelDeltaDecoration>();
    const exists = ({ line }: { line: number }) => line >= 1 && line <= model.getLineCount();
    const chips = new Map(passes?.filter(exists).map((one) => [one.line, passLabel(one)]));
    for (const { line, text } of values?.filter(exists) ?? [])
      notes.set(line, note(mounted, line, text, false, chips.get(line)));
    for (const { startLineNumber: line, severity, message } of markers)
      if (severity === monaco.MarkerSeverity.Error && !quietErrors)
        notes.set(line, note(mounted, line, message, true, chips.get(line)));
    monaco.editor.setModelMarkers(model, "run", markers);
    decorations?.set([...[...chips].flatMap(([line, label]) => passChip(mounted, line, label)), ...notes.values()]);
  }, [mounted, decorations, marks, values, passes, quietErrors, width]);
}
