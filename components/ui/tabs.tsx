"use client";

import Link from "next/link";
import { Tabs as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Tabs({ className, ...props }: Radix.TabsProps) {
  return <Radix.Root className={cn("flex min-h-0 min-w-0 flex-col", className)} {...props} />;
}

/** `actions` sit at the far end of the bar, outside the list of tabs. */
export function TabList(props: { label: string; actions?: ReactNode; className?: string; children: ReactNode }) {
  return (
    <div className={cn("flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 border-b px-1.5", props.className)}>
      <Radix.List aria-label={props.label} className="flex min-h-8.75 max-w-full flex-wrap self-stretch *:min-h-8.75">
        {props.children}
      </Radix.List>
      {props.actions && <div className="ml-auto flex min-h-8.75 min-w-0 items-center gap-1.5">{props.actions}</div>}
    </div>
  );
}

export function Tab({ count, className, children, ...props }: Radix.TabsTriggerProps & { count?: number }) {
  return (
    <Radix.Trigger
      className={cn(
        "relative inline-flex items-center gap-1.5 rounded-md px-2 text-xs font-medium whitespace-nowrap text-faint focus-inset after:absolute after:inset-x-2 after:-bottom-px after:h-0.5 after:rounded-full hover:text-fg disabled:opacity-50 aria-selected:text-fg aria-selected:after:bg-accent",
        className,
      )}
      {...props}
    >
      {children}
      {!!count && <span className="rounded-full bg-active px-1.5 text-2xs text-muted tabular-nums">{count}</span>}
    </Radix.Trigger>
  );
}

export function TabPanel({ className, ...props }: Radix.TabsContentProps) {
  return <Radix.Content className={cn("min-h-0 flex-1 focus-inset", className)} {...props} />;
}

/** A tab or navigation entry that is a page of its own. */
export function NavLink({ current, className, ...props }: ComponentProps<typeof Link> & { current: boolean }) {
  return (
    <Link
      aria-current={current ? "page" : undefined}
      className={cn(
        "flex h-7 items-center gap-2 rounded-md px-2.5 font-medium whitespace-nowrap text-muted transition-colors hover:bg-hover hover:text-fg aria-[current]:bg-active aria-[current]:text-fg",
        className,
      )}
      {...props}
    />
  );
}
