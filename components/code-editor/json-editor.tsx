"use client";

import { use, useMemo, useRef, useState } from "react";
import { Button, cn, Notice } from "@/components/ui";
import type { Mark } from "@/lib/editor/hints/hint";
import { jsonEqual, type Json } from "@/lib/flow/json";
import { JsonTextError, parseJson, stringifyJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import { CodeEditor, type CodeEditorHandle, type CodeEditorProps } from "./code-editor";
import { FieldScopeContext } from "./field-scope";
import { readDraft, writeDraft } from "./text-drafts";

interface JsonEditorProps extends Pick<CodeEditorProps, "label" | "placeholder" | "readOnly" | "lines"> {
  /** `undefined` is an empty editor. */
  value: Json | undefined;
  /** Called only for text that is valid. */
  onChange?(value: Json | undefined): void;
  /** The name under which this browser keeps text that is not valid yet, through a reload too. */
  draftId?: string;
  /** Turns what was typed into the value, or throws to refuse it. An error's `fix` is offered in its place. */
  interpret?(typed: Json): Json;
  /** For a value that keeps more of its text than JSON does. `read` is given only valid JSON. */
  notation?: { write(value: Json): string; read(text: string): Json };
  /** Its strings are templates, so names complete after `{{`. */
  templates?: boolean;
}

interface Reading {
  typed?: Json;
  value?: Json;
  error?: unknown;
}

function read(text: string, { interpret, notation }: Pick<JsonEditorProps, "interpret" | "notation">): Reading {
  if (text.trim() === "") return {};
  try {
    const parsed = parseJson(text);
    const typed = notation ? notation.read(text) : parsed;
    return { typed, value: interpret ? interpret(typed) : typed };
  } catch (error) {
    return { error };
  }
}

export const JsonEditor = (props: JsonEditorProps) => <DraftEditor key={props.draftId} {...props} />;

function DraftEditor({ value, onChange, draftId, interpret, notation, templates, ...props }: JsonEditorProps) {
  const textOf = (held: Json | undefined) =>
    held === undefined ? "" : (notation?.write(held) ?? stringifyJson(held, 2));
  const editor = useRef<CodeEditorHandle>(null);
  const { templateNames } = use(FieldScopeContext);
  const environment = useMemo(() => ({ names: templates ? templateNames : [] }), [templates, templateNames]);
  // `given` is the value last seen from outside, and `meant` the one that the text last stood for.
  const [state, setState] = useState(() => {
    const draft = readDraft(draftId);
    const error = draft === undefined ? undefined : read(draft, { interpret, notation }).error;
    return { given: value, meant: value, text: draft && error ? draft : textOf(value), error };
  });
  const shown = (next: Json | undefined) => ({ given: value, meant: next, text: textOf(next), error: undefined });
  if (value !== state.given) setState(jsonEqual(value, state.meant) ? { ...state, given: value } : shown(value));

  function type(text: string) {
    const { value: meant, error } = read(text, { interpret, notation });
    writeDraft(draftId, error ? text : undefined);
    setState((old) => ({ ...old, text, error, meant: error ? old.meant : meant }));
    if (!error && !jsonEqual(meant, value)) onChange?.(meant);
  }

  function showInterpreted(text: string) {
    const { typed, value: meant } = read(text, { interpret, notation });
    if (typed !== meant) setState((old) => ({ ...old, text: textOf(meant) }));
  }

  function discard() {
    writeDraft(draftId, undefined);
    setState(shown(value));
  }

  const broken = state.error instanceof JsonTextError ? state.error : undefined;
  const { fix } = (state.error ?? {}) as { fix?: { label: string; value: Json } };
  const marks = useMemo(
    (): Mark[] =>
      broken ? [{ line: broken.line, column: broken.column, severity: "error", message: broken.problem }] : [],
    [broken],
  );

  return (
    <div className={cn("flex min-w-0 flex-col", props.lines ? "gap-1.5" : "h-full")}>
      <div className="min-h-0 flex-1">
        <CodeEditor
          {...props}
          ref={editor}
          language="json"
          modelId={draftId}
          value={state.text}
          onChange={type}
          onPaste={interpret && showInterpreted}
          environment={environment}
          marks={marks}
        />
      </div>
      {state.error !== undefined && (
        <Notice
          tone="danger"
          className={cn(!props.lines && "rounded-none py-1")}
          action={
            <>
              {broken && (
                <Button size="sm" variant="ghost" onClick={() => editor.current?.goTo(broken.line, broken.column)}>
                  Show
                </Button>
              )}
              {fix && (
                <Button size="sm" variant="ghost" onClick={() => type(textOf(fix.value))}>
                  {fix.label}
                </Button>
              )}
              <Button size="sm" variant="ghost" onClick={discard}>
                Revert
              </Button>
            </>
          }
        >
          {messageOf(state.error)}. The last valid value is in use.
        </Notice>
      )}
    </div>
  );
}
