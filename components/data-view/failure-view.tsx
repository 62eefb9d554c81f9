"use client";

import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Button, cn, CopyButton, Disclosure } from "@/components/ui";
import type { Failure, FailureReason } from "@/lib/flow/failure";
import { clip } from "./values";

const TITLES: Record<FailureReason, string> = {
  timeout: "Ran out of time",
  exception: "Error",
  syntax: "Syntax error",
  memory: "Ran out of memory",
  library: "Library not available",
  size: "Too large",
  config: "A setting is wrong",
  unavailable: "Runtime not available",
  template: "Template error",
  http: "The request failed",
  network: "Network error",
  cancelled: "Cancelled",
  "needs-server": "Needs a server run",
};

interface FailureViewProps {
  failure: Failure;
  /** The step's source, to show the lines around the fault. */
  code?: string;
  onGoToLine?(line: number, column?: number): void;
  /** What can be done about it. */
  actions?: ReactNode;
}

export function FailureView({ failure, code, onGoToLine, actions }: FailureViewProps) {
  const { reason, message, stack, line, column } = failure;
  return (
    <div className="flex flex-col gap-2 p-3 text-xs">
      <div className="overflow-hidden rounded-lg border border-danger/25">
        <div className="bg-danger-soft pt-1 pr-1 pb-2.5 pl-3">
          <div className="flex items-center gap-1.5 font-medium text-danger">
            <CircleX />
            {TITLES[reason]}
            <span className="flex-1" />
            {line !== undefined &&
              (onGoToLine ? (
                <Button size="sm" variant="ghost" onClick={() => onGoToLine(line, column)}>
                  Line {line}
                </Button>
              ) : (
                <span className="text-muted">Line {line}</span>
              ))}
            <CopyButton label="Copy the error" text={`${message}\n${stack}`.trim()} />
          </div>
          <p className="pr-2 font-mono leading-5 wrap-anywhere whitespace-pre-wrap">{clip(message, 5000)}</p>
        </div>
        {code !== undefined && line !== undefined && <Excerpt code={code} line={line} />}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      {stack && (
        <Disclosure title="Stack trace">
          <pre className="leading-5 wrap-anywhere whitespace-pre-wrap text-muted">{clip(stack, 20_000)}</pre>
        </Disclosure>
      )}
    </div>
  );
}

function Excerpt({ code, line }: { code: string; line: number }) {
  const first = Math.max(1, line - 2);
  const lines = code.split(/\r?\n/).slice(first - 1, line + 2);
  return (
    <pre role="group" aria-label="Code around the error" className="bg-sunken py-1.5 leading-5">
      {lines.map((text, at) => {
        const isFault = first + at === line;
        return (
          <div
            key={at}
            aria-current={isFault || undefined}
            className={cn("flex pr-3", isFault ? "bg-danger-soft" : "text-muted")}
          >
            <span className={cn("w-11 shrink-0 pr-3 text-right select-none", isFault ? "text-danger" : "text-faint")}>
              {first + at}
            </span>
            <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{clip(text, 400)}</span>
          </div>
        );
      })}
    </pre>
  );
}
