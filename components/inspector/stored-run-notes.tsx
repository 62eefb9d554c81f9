"use client";

import { Check, Diff, Equal, PencilLine, TriangleAlert } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { ForEditors } from "@/components/account/use-role";
import { DiffView, TextDiff } from "@/components/data-view";
import { useEditor } from "@/components/editor/editor-context";
import { Badge, Button, Chip, Popover, type Tone } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import { agree, outcomeOf } from "@/lib/editor/step-test/shown";
import type { StoredRun } from "@/lib/editor/step-test/stored-run";
import { recordOf } from "@/lib/engine/frame";
import { findStep } from "@/lib/flow/graph";
import { mayBeInexact } from "@/lib/flow/readings";
import type { StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import { RunLink } from "./recorded-calls";
import { useTestingState } from "./use-testing";

function Note({ label, children, ...look }: { label: string; tone?: Tone; icon: ReactNode; children: ReactNode }) {
  const trigger = (
    <Chip {...look} className="h-5 text-2xs">
      {label}
    </Chip>
  );
  return (
    <Popover label={label} side="top" className="flex w-lg flex-col gap-3 text-xs" trigger={trigger}>
      {children}
    </Popover>
  );
}

function Result({ stored, record, isEdited }: { stored: StepRecord; record: StepRecord; isEdited: boolean }) {
  const isSame = useMemo(() => agree(stored, record), [stored, record]);
  if (isSame) return <Badge icon={<Equal />}>{stored.error ? "Fails as it did then" : "Same result"}</Badge>;
  const isMended = isEdited && stored.error && !record.error;
  return (
    <Note
      label={isMended ? "Now passes" : "Result differs"}
      tone={isMended ? "success" : "warning"}
      icon={isMended ? <Check /> : <Diff />}
    >
      <DiffView before={outcomeOf(stored)} after={outcomeOf(record)} beforeLabel="That run" afterLabel="Preview" />
      {(stored.attempts ?? 1) > 1 && (
        <p className="text-faint">That run took {stored.attempts} attempts, and the preview plays the first.</p>
      )}
      {!isEdited && (
        <p className="text-faint">
          The code is the same. A setting, a variable or a saved script may have changed since, or the browser&apos;s
          runtime may differ from the one that ran.
        </p>
      )}
    </Note>
  );
}

/** How the preview on a stored run's input stands to that run. */
export function StoredRunNotes({ step, run }: { step: Step; run: StoredRun }) {
  const editor = useEditor();
  const record = useTestingState((state) => state.previewed?.record);
  const stored = recordOf(run.records, step.key);
  const ran = findStep(run.flow, run.oldKeys.get(step.key) ?? step.key)?.step.config;
  const [before, after] = [ran?.code, step.config.code];
  const isEdited = step.kind === "code" && typeof before === "string" && typeof after === "string" && before !== after;
  const hasResult = record && !["needs-server", "syntax", "cancelled"].includes(record.error?.reason ?? "");
  const canCompare = hasResult && stored && stored.status !== "skipped";
  const restore = () =>
    editor.edit((flow) => updateConfig(flow, step.key, { code: before, language: ran?.language, style: ran?.style }));
  return (
    <>
      <span className="shrink-0">
        Input of <RunLink run={run} />
      </span>
      {canCompare && <Result {...{ stored, record, isEdited }} />}
      {isEdited && (
        <Note label="Code edited since" icon={<PencilLine />}>
          <p>The draft&apos;s code is not what ran. The preview and the debugger follow the draft.</p>
          <TextDiff before={before} after={after} />
          <ForEditors>
            <Button size="sm" className="self-start" onClick={restore}>
              Put the code that ran in the draft
            </Button>
          </ForEditors>
        </Note>
      )}
      {canCompare && mayBeInexact(record) && (
        <Note label="May not be exact" tone="warning" icon={<TriangleAlert />}>
          The script reads the clock or draws random values, and that run did not keep all that it read. Those values
          differ here.
        </Note>
      )}
    </>
  );
}
