"use client";

import { Popover } from "radix-ui";
import { use, useId, useState, type DragEvent, type KeyboardEvent, type ReactNode, type SyntheticEvent } from "react";
import { PATH_DRAG_TYPE, readDraggedPath } from "@/components/data-view";
import { cn, Input, Textarea } from "@/components/ui";
import { openPlaceholderAt } from "@/lib/editor/completion/expression";
import { writePath } from "@/lib/editor/completion/notation";
import { RANK, type Suggestion } from "@/lib/editor/completion/suggestion";
import { placeholdersIn } from "@/lib/flow/template-syntax";
import { FieldScopeContext } from "./field-scope";
import { ResolvedValue } from "./resolved-value";
import { SuggestionList } from "./suggestion-list";
import { useTemplateRows, type Caret } from "./use-template-rows";

/** The language of the text between the placeholders. */
interface Language {
  /** The whole text. It is drawn over the field's own, which is then not seen. */
  coloured: ReactNode;
  complete(offset: number, isAsked: boolean): Suggestion[];
  /** In place of the filled text. */
  values: ReactNode;
}

interface TemplateInputProps {
  value: string;
  onChange(value: string): void;
  /** The accessible name, when there is no `Field` around it. */
  label?: string;
  placeholder?: string;
  multiline?: boolean;
  /** The field may use `{{secrets.NAME}}`, so a secret in it is no fault. */
  allowsSecrets?: boolean;
  language?: Language;
  disabled?: boolean;
  className?: string;
  onBlur?(): void;
}

type Control = HTMLInputElement | HTMLTextAreaElement;

function replace(control: Control, from: number, to: number, text: string) {
  control.focus();
  control.setSelectionRange(from, to);
  // The only way to edit a text field that the browser's undo remembers.
  document.execCommand("insertText", false, text);
}

const isClosedAfter = (text: string, at: number): boolean =>
  /^[^{]*}}/.test(text.slice(at)) ||
  placeholdersIn(text).some(({ start, end, code }) => code && start < at && at < end);

function drop(event: DragEvent<Control>) {
  const path = readDraggedPath(event.dataTransfer);
  if (!path) return;
  event.preventDefault();
  const control = event.currentTarget;
  const point = document.caretPositionFromPoint?.(event.clientX, event.clientY);
  const at = point?.offsetNode === control ? point.offset : control.value.length;
  const isInside = openPlaceholderAt(control.value, at) !== undefined && isClosedAfter(control.value, at);
  replace(control, at, at, writePath(path, isInside ? "javascript" : "template"));
}

/** A text field that completes paths and expressions after `{{`, and shows what it comes to. */
export function TemplateInput(props: TemplateInputProps) {
  const { value, onChange, label, multiline, allowsSecrets, language, className, onBlur, ...rest } = props;
  const { templateNames } = use(FieldScopeContext);
  const listId = useId();
  const [cursor, setCursor] = useState<Caret & { control: Control; active: number }>();
  const inTemplate = useTemplateRows(value, cursor, templateNames);
  const isOutside = language && cursor && openPlaceholderAt(value, cursor.offset) === undefined;
  const rows = isOutside ? language.complete(cursor.offset, cursor.isAsked) : inTemplate;
  const isOpen = cursor !== undefined && rows.length > 0;

  const openAt = ({ currentTarget: control }: SyntheticEvent<Control>, isAsked = false) =>
    setCursor({ control, offset: control.selectionStart ?? 0, isAsked, active: 0 });

  function accept(row: Suggestion | undefined) {
    if (!cursor || !row) return;
    if (isOutside) {
      replace(cursor.control, row.from, row.to, row.text);
      return setCursor(undefined);
    }
    const text = row.kind === "function" && value[row.to] !== "(" ? `${row.text}()` : row.text;
    const isClosed = isClosedAfter(value, row.to);
    replace(cursor.control, row.from, row.to, isClosed ? text : `${text}}}`);
    // Only a path to a plain value is finished. After anything else the cursor stays inside the brackets.
    const isPath = !/[\s(]/.test(value.slice(openPlaceholderAt(value, row.from), row.from).trim());
    const isFinished = isPath && row.rank === RANK.data && !/object|array/.test(row.type ?? "");
    const end = row.from + row.text.length + (text === row.text ? 0 : 1);
    if (!isFinished) cursor.control.setSelectionRange(end, end);
    setCursor(undefined);
  }

  function onKeyDown(event: KeyboardEvent<Control>) {
    const move = (by: number) =>
      cursor && setCursor({ ...cursor, active: (cursor.active + by + rows.length) % rows.length });
    const choose = () => accept(rows[cursor?.active ?? 0]);
    const whenOpen: Record<string, () => void> = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Enter: choose,
      Tab: choose,
      Escape: () => setCursor(undefined),
    };
    const action =
      event.ctrlKey || event.metaKey ? event.key === " " && (() => openAt(event, true)) : isOpen && whenOpen[event.key];
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) setCursor(undefined);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  const Element = multiline ? Textarea : Input;
  return (
    <div className={cn("relative flex min-w-0 flex-col gap-1", className)}>
      <Popover.Root open={isOpen}>
        <Popover.Anchor asChild>
          <Element
            {...rest}
            mono
            className={language && "max-h-none min-h-24 resize-none overflow-hidden text-transparent caret-fg"}
            value={value}
            role={multiline ? undefined : "combobox"}
            aria-label={label}
            aria-autocomplete="list"
            aria-expanded={multiline ? undefined : isOpen}
            aria-controls={isOpen ? listId : undefined}
            aria-activedescendant={isOpen ? `${listId}-${cursor.active}` : undefined}
            onChange={(event: SyntheticEvent<Control>) => {
              onChange(event.currentTarget.value);
              openAt(event);
            }}
            onKeyDown={onKeyDown}
            onPointerDown={() => setCursor(undefined)}
            onBlur={() => {
              setCursor(undefined);
              onBlur?.();
            }}
            onDragOver={(event: DragEvent<Control>) =>
              event.dataTransfer.types.includes(PATH_DRAG_TYPE) && event.preventDefault()
            }
            onDrop={drop}
          />
        </Popover.Anchor>
        {isOpen && <SuggestionList id={listId} rows={rows} active={cursor.active} onChoose={accept} />}
      </Popover.Root>
      {language && (
        <div
          aria-hidden
          className="pointer-events-none absolute inset-x-0 top-0 border border-transparent px-2 py-1.5 font-mono text-xs wrap-break-word whitespace-pre-wrap"
        >
          {language.coloured}
        </div>
      )}
      <ResolvedValue template={value} allowsSecrets={allowsSecrets} onlyFaults={Boolean(language)} onFix={onChange} />
      {language?.values}
    </div>
  );
}
