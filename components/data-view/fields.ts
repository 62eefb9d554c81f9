import type { DragEvent } from "react";
import { copyText, toast, toastError } from "@/components/ui";
import { formatPath, type Json, type Path } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { PATH_DRAG_TYPE } from "./drag";

export interface FieldOptions {
  /** The value's own path, such as `["input"]`, or `[]` when its keys are the root names. Makes fields draggable. */
  root?: Path;
  /** The notation of a copied path. JavaScript's unless given. */
  formatPath?(path: Path): string;
  /** The keyboard's way to do what a drag does: called with a field's whole path on Enter or a double click. */
  onPick?(path: Path): void;
  /** Offers "Where did this come from" on each field. */
  onTrace?(path: Path): void;
}

export const textToCopy = (value: Json): string => (typeof value === "string" ? value : stringifyJson(value, 2));

const copy = (text: string, what: string) =>
  copyText(text).then(
    () => toast.success(`Copied the ${what}`, { id: "copied", duration: 1500 }),
    (error) => toastError("Could not copy", error),
  );

/** What can be done with a field, given its path within the value on show. */
export function fieldActions({ root, formatPath: format = formatPath, onPick, onTrace }: FieldOptions) {
  const whole = (path: Path) => [...(root ?? []), ...path];
  const nameOf = (path: Path) => format(whole(path));
  return {
    nameOf,
    copyPath: (path: Path) => copy(nameOf(path), "path"),
    copyValue: (value: Json) => copy(textToCopy(value), "value"),
    pick: onPick && ((path: Path) => onPick(whole(path))),
    trace: onTrace && ((path: Path) => onTrace(whole(path))),
    dragProps: (path: Path) =>
      root && {
        draggable: true,
        onDragStart({ dataTransfer }: DragEvent) {
          dataTransfer.effectAllowed = "copy";
          dataTransfer.setData(PATH_DRAG_TYPE, JSON.stringify(whole(path)));
          dataTransfer.setData("text/plain", nameOf(path));
        },
      },
  };
}

export type FieldActions = ReturnType<typeof fieldActions>;
