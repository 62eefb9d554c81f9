"use client";

import { useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { api } from "@/components/account/api";
import { useEditor } from "@/components/editor/editor-context";
import { aloneScope } from "@/lib/engine/start-scope";
import { createStrip, type StripState } from "@/lib/editor/real-inputs/strip";
import { unreachedLines } from "@/lib/editor/real-inputs/summary";
import type { EditorSession } from "@/lib/editor";
import { cached } from "@/lib/flow/lazy";
import { preview, testingOf } from "../use-testing";

const stripOf = cached((editor: EditorSession) =>
  createStrip(editor.store, testingOf(editor).store, preview, api.flows.realInputs),
);

export const useStrip = () => stripOf(useEditor());

export const useStripState = <Slice>(selector: (state: StripState) => Slice): Slice =>
  useStore(useStrip().store, selector);

/** Judges the step on its real inputs for as long as the caller is mounted. It gives what the code editor shows of them. */
export function useRealInputs(key: string) {
  const editor = useEditor();
  const strip = useStrip();
  useEffect(() => strip.watch(key), [strip, key]);
  const real = useStripState((state) => (state.real?.key === key ? state.real : undefined));
  const judged = useStripState(({ status, judgements }) => (status === "judged" ? judgements : undefined));
  return {
    realScopes: useMemo(
      () => real?.inputs.map(({ ctx }) => aloneScope(editor.store.getState().flow, key, ctx)) ?? [],
      [editor, key, real],
    ),
    unreached: useMemo(() => judged && unreachedLines(judged), [judged]),
  };
}
