"use client";

import { ScrollText } from "lucide-react";
import { cn, CopyButton, EmptyState, Notice } from "@/components/ui";
import type { LogLine } from "@/lib/flow/record";
import { clip } from "./values";

const MAX_LINE_CHARACTERS = 5000;

const LEVELS: Record<string, string> = {
  warn: "bg-warning-soft/60 text-warning",
  error: "bg-danger-soft/60 text-danger",
  debug: "text-faint",
};

export function LogView({ logs, warnings = [] }: { logs: readonly LogLine[]; warnings?: readonly string[] }) {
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
                "flex gap-3 border-b border-line/60 py-0.5 pr-10 pl-3 [contain-intrinsic-size:auto_25px] [content-visibility:auto]",
                Object.hasOwn(LEVELS, level) && LEVELS[level],
              )}
            >
              <span className="w-9 shrink-0 truncate text-2xs leading-5 text-faint select-none">{level}</span>
              <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{clip(text, MAX_LINE_CHARACTERS)}</span>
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
