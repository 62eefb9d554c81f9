import { useEffect } from "react";
import { ALL_COMMANDS, COMMANDS, runCommand } from "@/components/editor/commands";
import { useEditor } from "@/components/editor/editor-context";
import { noteFocus, placeOf } from "@/components/editor/key-place";
import { canvasView, usePanels } from "@/components/editor/panels";

const ARROWS: Record<string, string> = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑" };

/** A key press as `Kbd` writes it. Shift counts only with a letter or a named key: layouts differ on which signs need it. */
function chordOf({ key = "", code = "", ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // On a layout without Latin letters, a letter is known by its place on the keyboard.
  const typed = /^(?!\p{Script=Latin})\p{L}$/u.test(key) ? code.replace("Key", "") : key;
  const name = ARROWS[key] ?? (typed.length === 1 ? typed.toUpperCase() : typed);
  const shift = shiftKey && (key.length > 1 || /[A-Z]/.test(name));
  return [(ctrlKey || metaKey) && "Mod", altKey && "Alt", shift && "Shift", name].filter(Boolean).join("+");
}

export function useKeys(): void {
  const editor = useEditor();
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      // React Flow never ends a drag whose step a key has deleted.
      if (event.defaultPrevented || event.isComposing || usePanels.getState().isDragging) return;
      const chord = chordOf(event);
      const command = ALL_COMMANDS.find(({ keys }) => keys?.includes(chord));
      if (!command) return;
      const place = placeOf(event);
      const onCanvas = canvasView() !== null && !editor.store.getState().fullScreen;
      const reaches = {
        overlay: command === COMMANDS.save,
        field: command.reach === "fields",
        panel: command.reach !== undefined,
        canvas: onCanvas || command.reach !== undefined,
      }[place];
      // The Runs and Versions tabs do not show the draft, so no key there edits or runs it.
      const applies = canvasView() !== null || command === COMMANDS.save;
      const pressesControl = chord === "Enter" && (event.target as Element).closest?.("button, a");
      if (!reaches || !applies || pressesControl) return;
      event.preventDefault();
      const { openKey } = editor.store.getState();
      if (command === COMMANDS.run && openKey !== null && (event.target as Element).closest?.("#inspector"))
        void editor.run({ mode: "previous", step: openKey });
      else runCommand(command, editor, chord);
    }
    window.addEventListener("keydown", onKeyDown);
    window.addEventListener("focusin", noteFocus);
    return () => {
      window.removeEventListener("keydown", onKeyDown);
      window.removeEventListener("focusin", noteFocus);
    };
  }, [editor]);
}
