"use client";

import { useMemo } from "react";
import { useEditorState } from "@/components/editor/editor-context";
import { chooseShown, needsServer, type Shown } from "@/lib/editor/step-test/shown";
import { diagnose } from "@/lib/editor/step-test/diagnose";
import type { Hint, Mark } from "@/lib/editor/hints/hint";
import type { Step } from "@/lib/flow/schema";
import { useTestingState } from "./use-testing";

/** What testing has found out about the open step. */
export interface Findings {
  shown?: Shown;
  hints: Hint[];
  marks: Mark[];
  /** The step as it was when the hints were found. A fix applies only to that. */
  about?: Step;
}

export function useFindings(key: string): Findings {
  const subject = useTestingState((state) => state.subject);
  const previewed = useTestingState((state) => state.previewed);
  const result = useEditorState((state) => state.results.get(key));
  const shown = useMemo(() => subject && chooseShown(subject, previewed, result), [subject, previewed, result]);

  const fromServer = shown?.source === "server" ? shown.record : undefined;
  const about = fromServer ? subject : previewed?.subject;
  const record = fromServer ?? (needsServer(previewed?.record) ? undefined : previewed?.record);
  const scope = previewed?.scope;
  const found = useMemo(
    () => (about && record ? diagnose(about, record, scope) : { hints: [], marks: [] }),
    [about, record, scope],
  );
  return { shown, about: about?.step, ...found };
}
