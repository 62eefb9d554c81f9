"use client";

import { createContext, use } from "react";
import { useStore } from "zustand";
import type { DebuggerState } from "@/lib/editor/debugger/debugger";
import type { Debugging } from "@/lib/editor/debugger/debugging";

export const DebuggingContext = createContext<Debugging | null>(null);

export const useDebugging = () => use(DebuggingContext) as Debugging;

export const useDebugger = <Slice>(selector: (state: DebuggerState) => Slice): Slice =>
  useStore(useDebugging().store, selector);

export const useIsDebugging = (): boolean => useStore(useDebugging().session, (state) => state.isOn);
