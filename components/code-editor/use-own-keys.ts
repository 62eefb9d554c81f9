import { useEffect, type RefObject } from "react";

const PAGE_KEYS = ["s", "k", "enter"];

const isPageShortcut = (event: KeyboardEvent) =>
  (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && PAGE_KEYS.includes(event.key.toLowerCase());

/** Keeps keys typed in Monaco from the canvas, and gives Save, Run and Commands to the page in place of Monaco. */
export function useOwnKeys(box: RefObject<HTMLElement | null>) {
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const listening = new AbortController();
    const { signal } = listening;
    let lastKey = "";
    function handOver(event: KeyboardEvent) {
      // Tab indents, so Escape and then Tab is the keyboard's way out.
      if (event.key === "Tab" && lastKey === "Escape") event.stopPropagation();
      if (event.key !== "Shift") lastKey = event.key;
      if (!isPageShortcut(event)) return;
      event.preventDefault();
      event.stopPropagation();
      element?.parentElement?.dispatchEvent(new KeyboardEvent(event.type, event));
    }
    element.addEventListener("keydown", handOver, { capture: true, signal });
    element.addEventListener("keydown", (event) => event.stopPropagation(), { signal });
    return () => listening.abort();
  }, [box]);
}
