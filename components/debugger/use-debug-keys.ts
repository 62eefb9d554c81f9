"use client";

import { useEffect } from "react";
import { placeOf } from "@/components/editor/key-place";
import type { Debugging } from "@/lib/editor/debugger/debugging";
import { COMMANDS, STOP_KEYS } from "./commands";

/** While the debugger is off, F5 starts it only from inside a script's inspector, and elsewhere reloads the page. */
export function useDebugKeys(debugging: Debugging, isScript: boolean) {
  useEffect(() => {
    function actionFor(event: KeyboardEvent): (() => void) | undefined {
      const { key, ctrlKey, metaKey, altKey, shiftKey, target } = event;
      if (!/^F\d/.test(key) || placeOf(event) === "overlay") return undefined;
      const chord = [(ctrlKey || metaKey) && "Mod", altKey && "Alt", shiftKey && "Shift", key]
        .filter(Boolean)
        .join("+");
      if (!debugging.session.getState().isOn) {
        const isInside = isScript && target instanceof Element && target.closest("#inspector");
        return chord === "F5" && isInside ? () => debugging.start() : undefined;
      }
      const command = COMMANDS.find(({ keys }) => keys === chord);
      return chord === STOP_KEYS ? debugging.stop : command && (() => command.run(debugging, event.repeat));
    }
    function onKeyDown(event: KeyboardEvent) {
      const act = actionFor(event);
      if (!act) return;
      event.preventDefault();
      event.stopPropagation();
      act();
    }
    // Monaco keeps the keys that are typed in it, so they are taken on their way down.
    window.addEventListener("keydown", onKeyDown, { capture: true });
    return () => window.removeEventListener("keydown", onKeyDown, { capture: true });
  }, [debugging, isScript]);
}
