"use client";

import { Popover } from "radix-ui";
import { cn, FLOATING, LIST_ITEM } from "@/components/ui";
import type { Suggestion } from "@/lib/editor/completion/suggestion";

interface SuggestionListProps {
  id: string;
  rows: readonly Suggestion[];
  active: number;
  onChoose(row: Suggestion): void;
}

const keepFocus = (event: { preventDefault(): void }) => event.preventDefault();
const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: "nearest" });

/** The list under a text field, inside a `Popover.Root`. The focus stays in the field. */
export function SuggestionList({ id, rows, active, onChoose }: SuggestionListProps) {
  return (
    <Popover.Portal>
      <Popover.Content
        id={id}
        role="listbox"
        aria-label="Suggestions"
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onOpenAutoFocus={keepFocus}
        onCloseAutoFocus={keepFocus}
        onMouseDown={keepFocus}
        className={cn(FLOATING, "max-h-64 w-96 overflow-y-auto p-1")}
      >
        {rows.map((row, at) => (
          <div
            key={row.label}
            id={`${id}-${at}`}
            ref={at === active ? reveal : undefined}
            role="option"
            aria-selected={at === active}
            onClick={() => onChoose(row)}
            className={cn(LIST_ITEM, "min-h-6 font-mono text-xs hover:bg-hover aria-selected:bg-accent-soft")}
          >
            <span className="max-w-1/2 shrink-0 truncate">{row.label}</span>
            <span className="shrink-0 text-2xs text-faint">{row.type}</span>
            <span className="ml-auto truncate pl-2 text-2xs text-muted">{row.sample}</span>
          </div>
        ))}
      </Popover.Content>
    </Popover.Portal>
  );
}
