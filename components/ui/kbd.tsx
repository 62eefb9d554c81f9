"use client";

import { useSyncExternalStore } from "react";
import { cn } from "./cn";

const SYMBOLS: Record<string, string> = { Enter: "↵", Escape: "Esc", Backspace: "⌫" };
const APPLE: Record<string, string> = { ...SYMBOLS, Mod: "⌘", Shift: "⇧", Alt: "⌥", Ctrl: "⌃" };
const OTHERS: Record<string, string> = { ...SYMBOLS, Mod: "Ctrl" };

const neverChanges = () => () => {};
const keyNames = () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? APPLE : OTHERS);

/** `keys` is a chord such as "Mod+Shift+Z", where Mod is Command on a Mac and Ctrl elsewhere. */
export function Kbd({ keys, className }: { keys: string; className?: string }) {
  const names = useSyncExternalStore(neverChanges, keyNames, () => OTHERS);
  return (
    <span className={cn("inline-flex shrink-0 gap-0.5 text-faint", className)}>
      {keys.split(/\+(?!$)/).map((key) => (
        <kbd key={key} className="min-w-4.5 rounded border border-current/25 px-1 text-center font-sans text-2xs">
          {names[key] ?? key}
        </kbd>
      ))}
    </span>
  );
}
