"use client";

import { useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { useEditor } from "@/components/editor/editor-context";
import { canvasView } from "@/components/editor/panels";
import { toastError } from "@/components/ui";
import { stepOf } from "@/lib/editor";
import { useTesting } from "./use-testing";

/**
 * Follows a link such as `?run=ID&step=KEY&pass=0.3`, whose passes are those of the step's loops, outermost first.
 * The step is tested on what it saw in that run, until the mode is changed, and a script opens in the debugger.
 */
export function useLinkedRun() {
  const editor = useEditor();
  const testing = useTesting();
  const query = useSearchParams();
  const [runId, key, passes] = [query.get("run"), query.get("step"), query.get("pass")];
  useEffect(() => {
    if (key) {
      editor.open(key);
      canvasView()?.reveal(key, true);
    }
    if (!runId) return;
    if (!key) return void editor.showRun(runId);
    testing
      .loadRun(runId, passes?.split(".").map(Number), key)
      .then(() => {
        const state = editor.store.getState();
        if (stepOf(state, state.openKey)?.kind === "code") testing.debugging.start("throw");
      })
      .catch((error: unknown) => toastError("The run could not be opened", error));
  }, [editor, testing, runId, key, passes]);
}
