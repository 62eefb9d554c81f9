import { useCallback } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";

const usePreferences = create<Record<string, unknown>>()(persist(() => ({}), { name: "runnel.preferences" }));

/** A small preference that this browser remembers, such as a pane's size. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const value = usePreferences((preferences) => preferences[key] as Value | undefined);
  return [value ?? initial, useCallback((next) => void usePreferences.setState({ [key]: next }), [key])];
}
