import { useEffect, useRef } from "react";
import type { MonacoEditor } from "./load-monaco";

/** Selects the last line that has text, and types over it. */
function typeOver(editor: MonacoEditor, text: string) {
  const model = editor.getModel();
  if (!model) return;
  const { lineNumber, column } = model.getPositionAt(model.getValue().trimEnd().length);
  editor.setSelection({ startLineNumber: lineNumber, startColumn: 1, endLineNumber: lineNumber, endColumn: column });
  editor.focus();
  // One at a time, so that brackets and quotes close as they do for the keys that follow.
  for (const character of text) editor.trigger("keyboard", "type", { text: character });
}

/** Monaco takes a moment to load. Keys pressed meanwhile go into `catcher`, and from there into the editor. */
export function useEarlyTyping(editor: MonacoEditor | undefined) {
  const box = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    const caught = box.current;
    if (!editor || !caught) return;
    const { activeElement } = document;
    if (activeElement === caught || caught.value) typeOver(editor, caught.value);
    if (activeElement !== caught && caught.value) (activeElement as HTMLElement | null)?.focus();
    caught.hidden = true;
  }, [editor]);

  function start() {
    if (editor) return typeOver(editor, "");
    if (!box.current) return;
    box.current.hidden = false;
    box.current.focus({ preventScroll: true });
  }

  return {
    start,
    catcher: <textarea ref={box} hidden aria-label="Code, while its editor loads" className="sr-only" />,
  };
}
