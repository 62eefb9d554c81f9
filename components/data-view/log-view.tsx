"use client";

import { Crosshair, ScrollText } from "lucide-react";
import { cn, CopyButton, EmptyState, Notice } from "@/components/ui";
import type { LogLine } from "@/lib/flow/record";
import { clip } from "./values";

const MAX_LINE_CHARACTERS = 5000;

const LEVELS: Record<string, string> = {
  warn: "bg-warning-soft/60 text-warning",
  error: "bg-danger-soft/60 text-danger",
  debug: "text-faint",
};

// There can be hundreds, so it is a bare button.
const Jump = ({ onJump }: { onJump?(): void }) =>
  onJump && (
    <button
      type="button"
      onClick={onJump}
      className="ml-auto flex h-5 shrink-0 items-center gap-1 rounded px-1 font-sans text-2xs text-muted opacity-0 focus-inset group-hover:opacity-100 hover:text-accent focus-visible:opacity-100 pointer-coarse:opacity-100"
    >
      <Crosshair className="size-3" />
      Go to this moment
    </button>
  );

interface LogViewProps {
  logs: readonly LogLine[];
  warnings?: readonly string[];
  /** The way to the moment that wrote a line, where there is one. */
  jumpFor?(index: number): (() => void) | undefined;
}

export function LogView({ logs, warnings = [], jumpFor }: LogViewProps) {
  if (logs.length + warnings.length === 0)
    return (
      <EmptyState
        icon={<ScrollText />}
        title="Nothing was logged"
        description="What a script writes with console.log or print shows here."
      />
    );
  return (
    <div className="relative h-full">
      <div role="group" aria-label="Logs" tabIndex={0} className="h-full overflow-y-auto focus-inset">
        {warnings.map((warning, at) => (
          <Notice key={at} tone="warning" className="m-1.5 mr-10">
            {warning}
          </Notice>
        ))}
        <ol className="font-mono text-xs leading-5">
          {logs.map(({ level, text }, at) => (
            <li
              key={at}
              className={cn(
                "group flex gap-3 border-b border-line/60 py-0.5 pr-10 pl-3 [contain-intrinsic-size:auto_25px] [content-visibility:auto]",
                Object.hasOwn(LEVELS, level) && LEVELS[level],
              )}
            >
              <span className="w-9 shrink-0 truncate text-2xs leading-5 text-faint select-none">{level}</span>
              <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{clip(text, MAX_LINE_CHARACTERS)}</span>
              <Jump onJump={jumpFor?.(at)} />
            </li>
          ))}
        </ol>
      </div>
      {logs.length > 0 && (
        <CopyButton
          label="Copy logs"
          text={() => logs.map(({ text }) => text).join("\n")}
          className="absolute top-0 right-2.5"
        />
      )}
    </div>
  );
}
