// Monaco's input is not always a textarea, so it is known by its class.
const FIELDS = "input, textarea, select, [contenteditable], .monaco-editor";
const OVERLAYS = "[role=dialog], [role=alertdialog], [role=menu], [role=listbox]";

/** A focused control that is removed leaves the focus nowhere. The keys stay with the part of the page that held it. */
let wasInInspector = false;
export const noteFocus = ({ target }: Event): void =>
  void (wasInInspector = target instanceof Element && !!target.closest("#inspector"));

/** Whose keys these are. Those of a field, a menu or a dialog never reach the canvas. */
export function placeOf({ target }: Pick<Event, "target">): "overlay" | "field" | "panel" | "canvas" {
  if (!(target instanceof Element) || target === document.body)
    return wasInInspector && document.getElementById("inspector") ? "panel" : "canvas";
  if (target.closest(OVERLAYS)) return "overlay";
  if (target.closest(FIELDS)) return "field";
  // A closed picker chooses by letter, but has no undo of its own.
  return target.closest("#inspector, [role=combobox]") ? "panel" : "canvas";
}
