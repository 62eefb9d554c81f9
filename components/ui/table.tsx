"use client";

import Link from "next/link";
import { useLayoutEffect, useRef, type ComponentProps, type KeyboardEvent } from "react";
import { cn } from "./cn";

const MOVES: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Arrows, J and K walk the rows' links. */
function moveFocus(event: KeyboardEvent<HTMLTableElement>) {
  const move = MOVES[event.key];
  const links = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-row-link]")];
  const at = links.indexOf(event.target as HTMLElement);
  if (!move || at < 0) return;
  event.preventDefault();
  links[at + move]?.focus();
}

/** Gives each cell its column's heading, which a narrow window shows beside it. */
function labelCells(table: HTMLTableElement | null) {
  const headings = [...(table?.tHead?.rows[0]?.cells ?? [])].map((cell) =>
    cell.querySelector(".sr-only") ? "" : cell.textContent,
  );
  for (const cell of table?.querySelectorAll("td") ?? []) cell.dataset.heading = headings[cell.cellIndex] ?? "";
}

interface TableProps extends ComponentProps<"table"> {
  label: string;
  /** It keeps its columns in a narrow window, and scrolls. */
  isGrid?: boolean;
}

export function Table({ label, isGrid, className, ...props }: TableProps) {
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => void (isGrid || labelCells(table.current)));
  return (
    <table
      ref={table}
      aria-label={label}
      onKeyDown={moveFocus}
      className={cn("w-full table-fixed border-separate border-spacing-0", !isGrid && "rows-as-cards", className)}
      {...props}
    />
  );
}

const CELL = "truncate border-b px-3 first:pl-5 last:pr-5";

export function Th({ className, ...props }: ComponentProps<"th">) {
  return (
    <th
      className={cn(CELL, "sticky top-0 z-2 h-8 bg-surface text-left text-xs font-medium text-faint", className)}
      {...props}
    />
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">) {
  return <tr className={cn("group/row relative hover:bg-hover has-aria-expanded:bg-hover", className)} {...props} />;
}

/** Heads a column of buttons, and is seen only by screen readers. */
export function ActionsTh({ className = "w-14" }: { className?: string }) {
  return (
    <Th className={className}>
      <span className="sr-only">Actions</span>
    </Th>
  );
}

export function Td({ className, ...props }: ComponentProps<"td">) {
  return <td className={cn(CELL, "h-10", className)} {...props} />;
}

const COVERS_ROW =
  "scroll-my-12 outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2";

/** Makes its whole row a link. Other controls in the row need `relative` to lie above it. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>) {
  return <Link data-row-link prefetch={false} className={cn(COVERS_ROW, className)} {...props} />;
}

/** The same, for a row that opens a dialog. */
export function RowButton({ className, ...props }: ComponentProps<"button">) {
  return <button type="button" data-row-link className={cn(COVERS_ROW, "cursor-pointer", className)} {...props} />;
}

/** Stands in for a table while it loads. */
export function TableSkeleton({ label }: { label: string }) {
  return (
    <div role="status" aria-label={label} className="animate-appear-late">
      <div className="h-8 border-b" />
      {[34, 22, 28, 18, 25].map((width) => (
        <div
          key={width}
          className="flex h-10 items-center justify-between border-b px-5 *:h-2.5 *:animate-pulse *:rounded-full *:bg-active"
        >
          <div style={{ width: `${width}%` }} />
          <div className="w-24" />
        </div>
      ))}
    </div>
  );
}
