"use client";

import { createContext, use } from "react";
import { useStore } from "zustand";
import type { EditorSession, EditorState } from "@/lib/editor";

export const EditorContext = createContext<EditorSession | null>(null);

/** The open flow's actions. It never changes, so using it causes no render. */
export function useEditor(): EditorSession {
  const editor = use(EditorContext);
  if (!editor) throw new Error("This component belongs under a flow's page.");
  return editor;
}

/** Renders again only when the slice changes. A selector that builds a new object needs `useShallow` around it. */
export const useEditorState = <Slice>(selector: (state: EditorState) => Slice): Slice =>
  useStore(useEditor().store, selector);

/** Whether a viewer has the flow open. False where no flow is. */
export const useReadOnly = (): boolean => use(EditorContext)?.store.getState().readOnly ?? false;
