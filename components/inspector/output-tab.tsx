"use client";

import { Bug, Hourglass } from "lucide-react";
import { ForEditors } from "@/components/account/use-role";
import { DataView, FailureView } from "@/components/data-view";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Button, Notice } from "@/components/ui";
import { ranSubject } from "@/lib/editor/subject";
import type { Step } from "@/lib/flow/schema";
import { BreakageNotice } from "./breakage-notice";
import { HintList } from "./hint-list";
import { MailPreview } from "./mail-preview";
import { NoOutput } from "./no-output";
import { ReadAs } from "./read-as";
import { useStopReason } from "./recorded-calls";
import type { Findings } from "./use-findings";
import { useTestingState } from "./use-testing";
import { WaitingRun } from "./waiting-run";

interface OutputTabProps {
  step: Step;
  findings: Findings;
  onRun(): void;
  onGoToLine?(line: number, column?: number): void;
  /** Opens the debugger on the statement that threw. */
  onGoToError?(): void;
}

/** Says why a run of this step on the server gave it no result. */
function UnreachedNotice({ stepKey }: { stepKey: string }) {
  const editor = useEditor();
  const run = useEditorState((state) => state.run);
  const subject = useTestingState((state) => state.subject);
  if (!run?.message || !subject || run.step !== stepKey || run.failedStep === stepKey || !ranSubject(run, subject))
    return null;
  const { failedStep } = run;
  const open = failedStep && (
    <Button size="sm" onClick={() => editor.open(failedStep)}>
      Open {failedStep}
    </Button>
  );
  return (
    <Notice tone="danger" action={open} className="mx-2 mt-2 shrink-0">
      {failedStep ? `On the server, ${failedStep} failed before this step.` : "The server did not run it."}{" "}
      {run.message}
    </Notice>
  );
}

/** Above an earlier run's output: why the preview gives none. */
function StopNotice({ onRun }: { onRun(): void }) {
  const reason = useStopReason();
  const action = (
    <ForEditors>
      <Button size="sm" onClick={onRun}>
        Run on the server
      </Button>
    </ForEditors>
  );
  return (
    reason && (
      <Notice action={action} className="mx-2 mt-2 shrink-0 wrap-anywhere">
        {reason}
      </Notice>
    )
  );
}

/** The id of the run on the canvas, while this step's output depends on what that run waits for. */
function useWaitingRunId(stepKey: string): string | null {
  const blockerKey = useTestingState((state) => state.previewed?.blocker?.step);
  return useEditorState(({ run, results }) => {
    if (run?.status !== "waiting") return null;
    const stopped = results.get(blockerKey ?? stepKey);
    return run.step === stepKey || (stopped?.run.id === run.id && stopped.record.status === "waiting") ? run.id : null;
  });
}

export function OutputTab({ step, findings, onRun, onGoToLine, onGoToError }: OutputTabProps) {
  const isMail = step.kind === "email";
  const record = findings.shown?.record;
  const noOutput = <NoOutput onRun={onRun} />;
  const waitingId = useWaitingRunId(step.key);
  return (
    <div className="flex h-full flex-col overflow-y-auto">
      <UnreachedNotice stepKey={step.key} />
      <BreakageNotice stepKey={step.key} />
      <HintList step={step} findings={findings} />
      {waitingId && (
        <div
          role="group"
          aria-label="What the run waits for"
          className="mx-2 mt-2 flex min-h-9 shrink-0 items-center gap-1.5 rounded-md bg-warning-soft pr-1 pl-2.5 text-xs"
        >
          <Hourglass className="text-warning" />
          <WaitingRun runId={waitingId} />
        </div>
      )}
      {!waitingId && findings.shown?.source === "last" && <StopNotice onRun={onRun} />}
      {!waitingId && !record && (isMail ? <MailPreview step={step} otherwise={noOutput} /> : noOutput)}
      {record?.error && record.warnings.length > 0 && (
        <Notice tone="warning" className="mx-2 mt-2 shrink-0">
          {record.warnings.join(" ")}
        </Notice>
      )}
      {record?.error && (
        <FailureView
          failure={record.error}
          onGoToLine={onGoToLine}
          actions={
            (onGoToError || record.port !== undefined) && (
              <>
                {onGoToError && (
                  <Button size="sm" icon={<Bug />} onClick={onGoToError}>
                    Debug the error
                  </Button>
                )}
                {record.port !== undefined && (
                  <span className="text-faint">
                    The flow goes on after this failure, as the step&apos;s error handling says.
                  </span>
                )}
              </>
            )
          }
        />
      )}
      {record && !record.error && step.kind === "read-file" && record.logs.length > 0 && <ReadAs record={record} />}
      {record && !record.error && <DataView label="Output" value={record.output} className="min-h-24 flex-1" />}
    </div>
  );
}
