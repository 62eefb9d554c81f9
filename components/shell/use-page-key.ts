import { useEffect, useEffectEvent } from "react";

const TAKES_KEYS = "input, textarea, [role=combobox], [role=listbox], [role=menu], [role=dialog], [role=alertdialog]";

/** Runs `action` on a plain key press, unless the person is typing or is in a menu or dialog. */
export function usePageKey(key: string, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
