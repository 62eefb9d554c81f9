"use client";

import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState, type ComponentProps, type ReactNode } from "react";
import { cn, FLOATING, LIST_ITEM } from "@/components/ui";
import { canvasView } from "./panels";

interface CommandListProps extends Pick<ComponentProps<typeof Command>, "shouldFilter"> {
  label: string;
  placeholder: string;
  empty?: string;
  onSearch?(search: string): void;
  children: ReactNode;
}

/** Every word of the search must occur. A match at the start ranks first. */
function rank(value: string, search: string, keywords: string[] = []): number {
  const text = [value, ...keywords].join(" ").toLowerCase();
  const wanted = search.trim().toLowerCase();
  if (!wanted.split(/\s+/).every((word) => text.includes(word))) return 0;
  return text.startsWith(wanted) ? 1 : 0.5;
}

/** A search box over a list that the arrow keys walk. */
export function CommandList({
  label,
  placeholder,
  empty = "Nothing matches.",
  onSearch,
  shouldFilter,
  children,
}: CommandListProps) {
  return (
    <Command
      label={label}
      loop
      filter={rank}
      shouldFilter={shouldFilter}
      vimBindings={false}
      className="flex min-h-0 flex-col"
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="text-faint" />
        <Command.Input
          placeholder={placeholder}
          onValueChange={onSearch}
          className="h-10 min-w-0 flex-1 outline-none placeholder:text-faint"
        />
      </div>
      <Command.List className="max-h-104 scroll-py-1 overflow-y-auto p-1">
        <Command.Empty className="px-2 py-6 text-center text-xs text-faint">{empty}</Command.Empty>
        {children}
      </Command.List>
    </Command>
  );
}

export function CommandGroup(props: ComponentProps<typeof Command.Group>) {
  return (
    <Command.Group
      className="*:[[cmdk-group-heading]]:px-2 *:[[cmdk-group-heading]]:py-1 *:[[cmdk-group-heading]]:text-2xs *:[[cmdk-group-heading]]:font-medium *:[[cmdk-group-heading]]:text-faint"
      {...props}
    />
  );
}

export function CommandItem({ className, ...props }: ComponentProps<typeof Command.Item>) {
  // cmdk marks every item with data-disabled, as true or false.
  return (
    <Command.Item
      className={cn(LIST_ITEM, "data-disabled:text-fg data-[selected=true]:bg-active", className)}
      {...props}
    />
  );
}

interface CommandDialogProps extends CommandListProps {
  onClose(): void;
}

export function CommandDialog({ onClose, ...props }: CommandDialogProps) {
  const [opener] = useState(() => document.activeElement);
  function onCloseAutoFocus(event: Event) {
    event.preventDefault();
    // What was chosen may already have put the focus somewhere.
    if (document.activeElement !== document.body) return;
    if (opener instanceof HTMLElement && opener.isConnected) opener.focus();
    else canvasView()?.focus();
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 flex not-data-[state=closed]:animate-appear items-start justify-center bg-scrim px-4 pt-[12vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={onCloseAutoFocus}
            className={cn(FLOATING, "w-full max-w-lg rounded-xl")}
          >
            <Dialog.Title className="sr-only">{props.label}</Dialog.Title>
            <CommandList {...props} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
