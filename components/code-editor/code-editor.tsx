"use client";

import { Editor } from "@monaco-editor/react";
import { use, useEffect, useId, useImperativeHandle, useMemo, useRef, useState, type DragEvent, type Ref } from "react";
import { useReadOnly } from "@/components/editor/editor-context";
import { PATH_DRAG_TYPE, readDraggedPath } from "@/components/data-view";
import { cn, CONTROL_GROUP, ErrorState, LoadingState } from "@/components/ui";
import type { ScriptEnvironment } from "@/lib/editor/completion/environment";
import { writePath, type Notation } from "@/lib/editor/completion/notation";
import type { Mark } from "@/lib/editor/hints/hint";
import type { InlineValue } from "@/lib/script/job";
import "./code-editor.css";
import { keepModel } from "./kept-models";
import { loadMonaco, type Model, type Monaco, type MonacoEditor } from "./load-monaco";
import { FIELD_OPTIONS, LINE_HEIGHT, PANE_OPTIONS } from "./options";
import { checkModel } from "./providers";
import { environments } from "./services";
import { THEME } from "./theme";
import { UndoScope } from "./undo-scope";
import { useAnnotations, type LineNotes, type Mounted } from "./use-annotations";
import { useDebugControls, type DebugControls } from "./use-debug-controls";
import { useDebugMarks, type DebugMarks } from "./use-debug-marks";
import { useEarlyTyping } from "./use-early-typing";
import { useModelText } from "./use-model-text";
import { useOwnKeys } from "./use-own-keys";

export interface CodeEditorHandle {
  /** Puts the cursor there, and the focus in the editor. */
  goTo(line: number, column?: number): void;
  /** Writes at the cursor. */
  insert(text: string): void;
  format(): void;
  focus(): void;
  /** Takes the keys at once, even while the editor loads. They replace the last line. */
  startTyping(): void;
}

export interface CodeEditorProps {
  /** The accessible name. */
  label: string;
  language: Exclude<Notation, "template">;
  value: string;
  onChange?(value: string): void;
  onPaste?(value: string): void;
  /** An editor that opens with the same id has the undo stack and the cursor that the last one left. */
  modelId?: string;
  /** What completion offers. Keep the same object while nothing in it changes. */
  environment?: ScriptEnvironment;
  marks?: readonly Mark[];
  inlineValues?: readonly InlineValue[];
  /** Gives it a gutter for breakpoints. */
  debug?: LineNotes & { marks: DebugMarks; controls: DebugControls };
  placeholder?: string;
  readOnly?: boolean;
  /** Makes it a form field that grows with its text between these numbers of lines. Otherwise it fills its parent. */
  lines?: { min: number; max: number };
  ref?: Ref<CodeEditorHandle>;
}

const CHECK_DELAY_MS = 300;

function useLoadedMonaco() {
  const [state, setState] = useState<{ monaco?: Monaco; error?: unknown }>({});
  useEffect(() => {
    if (state.monaco || state.error) return;
    loadMonaco().then(
      (monaco) => setState({ monaco }),
      (error: unknown) => setState({ error }),
    );
  }, [state]);
  return { ...state, retry: () => setState({}) };
}

function write(editor: MonacoEditor, text: string) {
  editor.pushUndoStop();
  editor.trigger("runnel", "paste", { text });
  editor.pushUndoStop();
  editor.focus();
}

export function CodeEditor(props: CodeEditorProps) {
  const ownId = useId();
  const path = `runnel:/${props.language}/${use(UndoScope)}/${encodeURIComponent(props.modelId ?? ownId)}`;
  return <ModelEditor key={path} path={path} {...props} />;
}

function ModelEditor({ path, ref, ...props }: CodeEditorProps & { path: string }) {
  const { label, language, value, modelId, environment, placeholder, lines, onPaste, debug } = props;
  const readOnly = useReadOnly() || props.readOnly;
  const { monaco, error, retry } = useLoadedMonaco();
  const [mounted, setMounted] = useState<Mounted>();
  const [contentHeight, setContentHeight] = useState(0);
  const box = useRef<HTMLDivElement>(null);
  const { editor, model } = mounted ?? {};
  const isField = lines !== undefined;
  const glyphMargin = debug !== undefined;

  useOwnKeys(box);
  useModelText(model, value, props.onChange);
  const early = useEarlyTyping(editor);
  useAnnotations(mounted, props.marks, props.inlineValues, debug);
  useDebugMarks(mounted, debug?.marks);
  useDebugControls(mounted, debug?.controls);

  useEffect(() => {
    if (!mounted) return;
    if (environment) environments.set(mounted.model, environment);
    // Without the service there are no squiggles, and the preview still reports syntax errors.
    const check = () => mounted.model.isDisposed() || checkModel(mounted.monaco, mounted.model).catch(() => {});
    const timer = setTimeout(check, mounted.model.getVersionId() > 2 ? CHECK_DELAY_MS : 0);
    return () => clearTimeout(timer);
  }, [mounted, environment, value]);

  useEffect(() => {
    const listener = onPaste && editor?.onDidPaste(() => onPaste(editor.getValue()));
    return () => listener?.dispose();
  }, [editor, onPaste]);

  useImperativeHandle(ref, () => ({
    startTyping: early.start,
    goTo(lineNumber, column = 1) {
      editor?.setPosition({ lineNumber, column });
      editor?.revealLineInCenterIfOutsideViewport(lineNumber);
      editor?.focus();
    },
    focus: () => editor?.focus(),
    insert: (text) => editor && write(editor, text),
    format: () => void editor?.getAction("editor.action.formatDocument")?.run(),
  }));

  function onMount(created: MonacoEditor, api: Monaco) {
    const own = created.getModel() as Model;
    own.setEOL(api.editor.EndOfLineSequence.LF);
    // The text has changed since this model was last open, so its undo stack leads to states that never were.
    if (own.getValue() !== value.replace(/\r\n?/g, "\n")) own.setValue(value);
    own.updateOptions({ tabSize: language === "python" ? 4 : 2, indentSize: "tabSize", insertSpaces: true });
    if (modelId) keepModel(own);
    if (isField) {
      created.onDidContentSizeChange((size) => setContentHeight(size.contentHeight));
      setContentHeight(created.getContentHeight());
    }
    setMounted({ monaco: api, editor: created, model: own });
  }

  /** The cursor follows the pointer, to show where the field will land. */
  function followDrag(event: DragEvent) {
    if (!editor || readOnly || !event.dataTransfer.types.includes(PATH_DRAG_TYPE)) return;
    event.preventDefault();
    event.stopPropagation();
    const position = editor.getTargetAtClientPoint(event.clientX, event.clientY)?.position;
    if (position) editor.setPosition(position);
    editor.focus();
    const dropped = event.type === "drop" && readDraggedPath(event.dataTransfer);
    if (dropped) write(editor, writePath(dropped, language));
  }

  const options = useMemo(
    () => ({ ...(isField ? FIELD_OPTIONS : PANE_OPTIONS), ariaLabel: label, placeholder, readOnly, glyphMargin }),
    [isField, label, placeholder, readOnly, glyphMargin],
  );
  const heightOf = (count: number) => count * LINE_HEIGHT + 8;
  const height = lines && Math.min(Math.max(contentHeight, heightOf(lines.min)), heightOf(lines.max));

  return (
    <div
      ref={box}
      role="group"
      aria-label={label}
      aria-busy={!mounted}
      className={cn("nokey runnel-monaco", isField ? [CONTROL_GROUP, "px-0.5 py-px"] : "size-full bg-surface")}
      onDragOverCapture={followDrag}
      onDropCapture={followDrag}
    >
      {early.catcher}
      <div className="h-full" style={{ height }}>
        {error !== undefined && <ErrorState title="The code editor did not load" error={error} onRetry={retry} />}
        {!monaco && error === undefined && !isField && <LoadingState label="Loading the editor" />}
        {monaco && (
          <Editor
            path={path}
            defaultLanguage={language}
            defaultValue={value}
            keepCurrentModel={modelId !== undefined}
            theme={THEME}
            options={options}
            loading={null}
            onMount={onMount}
          />
        )}
      </div>
    </div>
  );
}
