import type { StoreApi } from "zustand/vanilla";
import { problemAt } from "@/lib/engine/problem";
import { inputCtxOf } from "../edits/fields";
import type { EditorState } from "../state";
import { ranSubject } from "../subject";
import type { TestingState } from "../step-test/testing";

/** Remembers each step whose templates could not be filled from the Input ctx, which validation cannot know. */
export function watchTemplateFaults(editor: StoreApi<EditorState>, testing: StoreApi<TestingState>): void {
  testing.subscribe(({ previewed }, before) => {
    if (!previewed || previewed === before.previewed || previewed.subject.mode !== "previous") return;
    const { subject, record } = previewed;
    const faults = new Map(editor.getState().templateFaults);
    // With no Input ctx, the right paths are missing too.
    if (record?.error?.reason === "template" && Object.keys(inputCtxOf(subject.flow)).length > 0)
      faults.set(subject.step.key, { subject, message: record.error.message });
    else if (!faults.delete(subject.step.key)) return;
    editor.setState({ templateFaults: faults });
  });
}

/** Those that no edit has touched since, and that no breakage explains. */
export const standingTemplateFaults = ({ flow, templateFaults, breakages }: EditorState) =>
  [...templateFaults]
    .filter(([key]) => !breakages.some(({ step }) => step === key))
    .filter(([, { subject }]) => ranSubject({ flow, mode: "previous" }, subject))
    .map(([key, { message }]) =>
      problemAt(key, { code: "TEMPLATE_FAULT", severity: "warning", message: `Its preview failed. ${message}` }),
    );
