import { useEffect } from "react";
import { api } from "@/components/account/api";
import type { EditorSession } from "@/lib/editor";
import { setInputCtx } from "@/lib/editor/edits/fields";
import { watchSyntax } from "@/lib/editor/syntax";
import { sampleFailureInput } from "@/lib/flow/failure-input";
import { sampleOf } from "@/lib/flow/sample";

/** Marks the steps whose code does not parse. */
export function useSyntaxCheck(editor: EditorSession): void {
  useEffect(() => {
    let stop = watchSyntax(editor.store, api);
    // A saved script may have been changed in another tab.
    function startOver() {
      if (document.hidden) return;
      stop();
      stop = watchSyntax(editor.store, api);
    }
    document.addEventListener("visibilitychange", startOver);
    return () => {
      document.removeEventListener("visibilitychange", startOver);
      stop();
    };
  }, [editor]);
}

/** A failure flow that has no Input ctx gets a sample failure, so that its steps preview and complete. */
export function useFailureSample(editor: EditorSession, publicUrl: string | null): void {
  useEffect(() => {
    const needsSample = () => !editor.store.getState().readOnly && !sampleOf(editor.store.getState().flow);
    if (!needsSample()) return;
    const closed = new AbortController();
    api.flows.usedBy(editor.store.getState().flowId, { signal: closed.signal }).then(
      (users) => {
        const failing = users.find(({ kind }) => kind === "flow");
        if (!failing || !needsSample()) return;
        const input = sampleFailureInput(failing, publicUrl ?? location.origin);
        editor.edit((flow) => setInputCtx(flow, { input }), { quiet: true });
      },
      // The flow can be edited without one.
      () => undefined,
    );
    return () => closed.abort();
  }, [editor, publicUrl]);
}
