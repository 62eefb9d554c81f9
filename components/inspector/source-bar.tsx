"use client";

import { Check, Diff, History, Pin, PinOff, Server, Zap } from "lucide-react";
import { DiffView } from "@/components/data-view";
import { useEditor, useReadOnly } from "@/components/editor/editor-context";
import { Badge, Button, Chip, formatDuration, Popover } from "@/components/ui";
import { updateStep } from "@/lib/editor";
import { outcomeOf, sourceNotes, type Shown } from "@/lib/editor/step-test/shown";
import { isTrigger } from "@/lib/flow/graph";
import type { Step } from "@/lib/flow/schema";
import { PreviewControl } from "./preview-control";
import { AnswersNote } from "./recorded-calls";
import { StoredRunNotes } from "./stored-run-notes";
import { useTestingState } from "./use-testing";

const SOURCES = {
  preview: { label: "Preview", icon: <Zap />, tone: "accent" },
  server: { label: "Server", icon: <Server />, tone: "info" },
  pinned: { label: "Pinned", icon: <Pin />, tone: "warning" },
  last: { label: "Last output", icon: <History />, tone: "neutral" },
} as const;

const BAR = "flex min-h-8 shrink-0 items-center gap-2 border-t bg-sunken pr-1 pl-2 text-2xs text-faint";

function Comparison({ shown: { preview, record } }: { shown: Shown }) {
  if (!preview) return null;
  if (preview.matches)
    return (
      <span className="flex shrink-0 items-center gap-1 text-success">
        <Check />
        Preview matched
      </span>
    );
  const trigger = (
    <Chip tone="warning" icon={<Diff />} className="h-5 text-2xs">
      Preview differed
    </Chip>
  );
  return (
    <Popover label="Differences" side="top" className="w-md" trigger={trigger}>
      <DiffView
        before={outcomeOf(preview.record)}
        after={outcomeOf(record)}
        beforeLabel="Preview"
        afterLabel="Server"
      />
      <p className="mt-3 text-xs text-faint">
        The server&apos;s result is the one that counts. Times and random values differ on every run.
      </p>
    </Popover>
  );
}

/** The line under the test panel, which says where the output on show came from. */
export function SourceBar({ step, shown }: { step: Step; shown?: Shown }) {
  const editor = useEditor();
  const scope = useTestingState((state) => state.seen);
  const recording = useTestingState((state) => state.recording);
  const readOnly = useReadOnly();
  if (!shown && !step.pinned)
    return (
      <div className={BAR}>
        <PreviewControl withState />
      </div>
    );

  const { label, ...look } = SOURCES[shown?.source ?? "pinned"];
  const notes = shown ? sourceNotes(step, shown, scope).join(" · ") : "";
  const canPin = shown && !shown.record.error && !isTrigger(step);
  const pinned = step.pinned || !shown ? undefined : { output: shown.record.output };
  return (
    <div className={BAR}>
      <div
        role="group"
        aria-label="Source of the output"
        className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1 py-1"
      >
        <Badge {...look}>{label}</Badge>
        {shown && shown.record.stats.wallTimeMs > 0 && (
          <span className="shrink-0 tabular-nums">{formatDuration(shown.record.stats.wallTimeMs)}</span>
        )}
        {shown && !isTrigger(step) && <Comparison shown={shown} />}
        {shown?.source === "preview" && <AnswersNote stepKey={step.key} record={shown.record} />}
        {recording && <StoredRunNotes step={step} run={recording} />}
        <span className="flex-1 truncate" title={notes}>
          {notes}
        </span>
      </div>
      <PreviewControl />
      {(step.pinned || canPin) && !readOnly && (
        <Button
          size="sm"
          variant="ghost"
          disabled={!step.pinned && !shown?.isCurrent}
          icon={step.pinned ? <PinOff /> : <Pin />}
          onClick={() => editor.edit((flow) => updateStep(flow, step.key, { pinned }))}
        >
          {step.pinned ? "Unpin" : "Pin"}
        </Button>
      )}
    </div>
  );
}
