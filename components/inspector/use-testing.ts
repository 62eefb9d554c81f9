"use client";

import { useEffect } from "react";
import { useStore } from "zustand";
import { useEditor } from "@/components/editor/editor-context";
import { api } from "@/components/account/api";
import type { EditorSession } from "@/lib/editor";
import { createBreakageWatch } from "@/lib/editor/breakage/watch";
import { createDebugging } from "@/lib/editor/debugger/debugging";
import { createTestActions } from "@/lib/editor/step-test/actions";
import { createRecordingFinder } from "@/lib/editor/step-test/recordings";
import type { TestingState } from "@/lib/editor/step-test/state";
import { createTesting } from "@/lib/editor/step-test/testing";
import { cached } from "@/lib/flow/lazy";
import { createPreview } from "@/lib/preview";

// Loading Python takes seconds, so the interpreters outlast a closed flow by this long.
const KEEP_WARM_MS = 5 * 60_000;

export const preview = createPreview(api.files.read);
let cooling: ReturnType<typeof setTimeout> | undefined;

export const testingOf = cached((editor: EditorSession) => {
  const testing = createTesting(editor.store, preview, createRecordingFinder(api));
  const actions = createTestActions(editor, testing, api);
  return {
    ...testing,
    ...actions,
    debugging: createDebugging(editor, { ...testing, ...actions }),
    ...createBreakageWatch(editor.store, testing.store, preview),
  };
});

export const useTesting = () => testingOf(useEditor());

export const useTestingState = <Slice>(selector: (state: TestingState) => Slice): Slice =>
  useStore(useTesting().store, selector);

/** Previews the open step for as long as the caller is mounted. */
export function useLivePreview() {
  const testing = useTesting();
  useEffect(() => {
    const stops = [testing.debugging.watch(), testing.watch(), testing.follow()];
    return () => stops.forEach((stop) => stop());
  }, [testing]);
}

/** Checks what the flow's steps read for as long as the caller is mounted, whether or not a step is open. */
export function useBreakageWatch() {
  const testing = useTesting();
  useEffect(() => {
    clearTimeout(cooling);
    const stop = testing.watchBreakages();
    return () => {
      stop();
      cooling = setTimeout(() => preview.dispose(), KEEP_WARM_MS);
    };
  }, [testing]);
}
