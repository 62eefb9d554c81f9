"use client";

import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { cn } from "./cn";
import { Kbd } from "./kbd";
import { FLOATING } from "./styles";

interface TooltipProps {
  content: ReactNode;
  shortcut?: string;
  side?: Radix.TooltipContentProps["side"];
  children: ReactElement;
}

export function Tooltip({ content, shortcut, side, children }: TooltipProps) {
  if (!content) return children;
  return (
    <Radix.Root disableHoverableContent>
      <Radix.Trigger
        asChild
        // Focus that a closing menu or dialog hands back after a click should not raise a tooltip.
        onFocus={(event) => event.target.matches(":focus-visible") || event.preventDefault()}
      >
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          side={side}
          sideOffset={6}
          collisionPadding={8}
          className={cn(FLOATING, "flex max-w-80 items-center gap-2 rounded-md px-2 py-1 text-xs wrap-anywhere")}
        >
          {content}
          {shortcut && <Kbd keys={shortcut} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
