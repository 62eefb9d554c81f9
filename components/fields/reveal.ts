import { useEffect, useRef } from "react";
import { create } from "zustand";

const useWanted = create<{ name?: string }>(() => ({}));

/** Scrolls to the open step's setting and focuses it, now or as soon as it is shown. */
export const revealSetting = (name: string): void => useWanted.setState({ name });

const CONTROLS = "[role=radio][aria-checked=true], [role=switch], [role=combobox], input, textarea";

/** The ref for the element that holds the setting. */
export function useReveal(name: string | undefined) {
  const box = useRef<HTMLDivElement>(null);
  const isWanted = useWanted((wanted) => name !== undefined && wanted.name === name);
  useEffect(() => {
    if (!isWanted) return;
    box.current?.scrollIntoView({ block: "nearest" });
    box.current?.querySelector<HTMLElement>(CONTROLS)?.focus();
    useWanted.setState({ name: undefined });
  }, [isWanted]);
  return box;
}
