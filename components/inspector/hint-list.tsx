"use client";

import { Lightbulb } from "lucide-react";
import { useEditor } from "@/components/editor/editor-context";
import { Button } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import type { Fix } from "@/lib/editor/hints";
import type { Step } from "@/lib/flow/schema";
import type { Findings } from "./use-findings";
import { useTesting } from "./use-testing";

const withCode = (message: string) =>
  message.split("`").map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <code key={at} className="rounded bg-active px-1 font-mono text-2xs">
        {part}
      </code>
    ),
  );

export function HintList({ step, findings: { hints, about } }: { step: Step; findings: Findings }) {
  const editor = useEditor();
  const testing = useTesting();
  if (hints.length === 0) return null;

  function apply({ config, mode }: Fix) {
    if (mode) void testing.setMode(mode);
    // A fix to older code would undo what was typed since. The next preview brings a new one.
    if (config && about?.config === step.config) editor.edit((flow) => updateConfig(flow, step.key, config));
  }

  return (
    <ul aria-label="Hints" className="shrink-0 divide-y divide-warning/15 border-b bg-warning-soft/60">
      {hints.map(({ message, fix }) => (
        <li key={message} className="flex items-start gap-2 py-1.5 pr-1.5 pl-3 text-xs">
          <Lightbulb className="mt-1.25 text-warning" />
          <span className="min-w-0 flex-1 py-0.5 leading-5 wrap-anywhere">{withCode(message)}</span>
          {fix && (
            <Button size="sm" onClick={() => apply(fix)}>
              <span className="max-w-48 truncate">{fix.label}</span>
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
