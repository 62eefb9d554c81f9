"use client";

import { useEffect } from "react";
import { useStore } from "zustand";
import { useEditor } from "@/components/editor/editor-context";
import { api } from "@/components/account/api";
import type { EditorSession } from "@/lib/editor";
import { watchTemplateFaults } from "@/lib/editor/breakage/template-faults";
import { watchBreakages } from "@/lib/editor/breakage/watch";
import { createTestActions } from "@/lib/editor/step-test/actions";
import { createTesting, type TestingState } from "@/lib/editor/step-test/testing";
import { cached } from "@/lib/flow/lazy";
import { createPreview } from "@/lib/preview";

// Loading Python takes seconds, so the interpreters outlast a closed inspector by this long.
const KEEP_WARM_MS = 5 * 60_000;

export const preview = createPreview();
let cooling: ReturnType<typeof setTimeout> | undefined;

const testingOf = cached((editor: EditorSession) => {
  const testing = createTesting(editor.store, preview);
  watchBreakages(editor.store, testing.store);
  watchTemplateFaults(editor.store, testing.store);
  return { ...testing, ...createTestActions(editor, testing, api) };
});

export const useTesting = () => testingOf(useEditor());

export const useTestingState = <Slice>(selector: (state: TestingState) => Slice): Slice =>
  useStore(useTesting().store, selector);

/** Previews the open step for as long as the caller is mounted. */
export function useLivePreview() {
  const testing = useTesting();
  useEffect(() => {
    clearTimeout(cooling);
    const stops = [testing.watch(), testing.follow()];
    return () => {
      for (const stop of stops) stop();
      cooling = setTimeout(() => preview.dispose(), KEEP_WARM_MS);
    };
  }, [testing]);
}
