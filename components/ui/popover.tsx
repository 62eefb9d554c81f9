"use client";

import { Popover as Radix } from "radix-ui";
import type { ReactElement } from "react";
import { cn } from "./cn";
import { FLOATING } from "./styles";

interface PopoverProps extends Radix.PopoverContentProps, Pick<Radix.PopoverProps, "open" | "onOpenChange"> {
  /** The panel's accessible name. */
  label: string;
  trigger: ReactElement;
}

export function Popover({ label, trigger, open, onOpenChange, className, ...props }: PopoverProps) {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className={cn(
            FLOATING,
            "max-h-(--radix-popper-available-height) w-72 max-w-[calc(100vw-1rem)] overflow-y-auto p-3",
            className,
          )}
          {...props}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}
