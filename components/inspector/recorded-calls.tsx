"use client";

import Link from "next/link";
import { CallsView } from "@/components/data-view";
import { useEditorState } from "@/components/editor/editor-context";
import { runHref } from "@/components/runs/links";
import { RelativeTime } from "@/components/ui";
import type { StepRecording } from "@/lib/editor/step-test/recordings";
import { whatDiffered } from "@/lib/editor/step-test/unanswered";
import type { StepRecord } from "@/lib/flow/record";
import { useTestingState } from "./use-testing";

export function RunLink({ run }: Pick<StepRecording, "run">) {
  const flowId = useEditorState((state) => state.flowId);
  return (
    <Link href={runHref(run.id, flowId)} className="underline decoration-line-strong underline-offset-2 hover:text-fg">
      the run from <RelativeTime at={run.createdAt} />
    </Link>
  );
}

export function CallsTab({ stepKey }: { stepKey: string }) {
  const calls = useTestingState((state) => state.calls);
  const run = useTestingState((state) => state.recordings.get(stepKey)?.run);
  return (
    <CallsView
      key={run?.id}
      calls={calls}
      note={
        run && (
          <>
            Made in <RunLink run={run} />
          </>
        )
      }
      empty="After a run on the server, this step's requests and their answers show here, and the preview uses them."
    />
  );
}

/** Names the runs whose answers a preview was given. */
export function AnswersNote({ stepKey, record }: { stepKey: string; record: StepRecord }) {
  const recordings = useTestingState((state) => state.recordings);
  const inputRunId = useTestingState((state) => state.recording?.id);
  const ancestors = useTestingState((state) => state.seen?.ancestors) ?? [];
  const earlier = ancestors.filter((one) => one.record.calls && !one.record.source).map(({ step }) => step.key);
  const runs = [...(record.calls ? [stepKey] : []), ...earlier].flatMap((key) => recordings.get(key)?.run ?? []);
  const [run] = runs;
  // The bar already names the run whose input is used.
  if (!run || runs.every(({ id }) => id === inputRunId)) return null;
  const others = new Set(runs.map(({ id }) => id)).size - 1;
  return (
    <span className="shrink-0">
      Answers of <RunLink run={run} />
      {others > 0 && ` and ${others} more`}
    </span>
  );
}

/** Why the preview of the open step stopped, if it did so for want of the server. */
export function useStopReason(): string | undefined {
  const record = useTestingState((state) => state.previewed?.record);
  const recorded = useTestingState((state) => state.calls);
  if (record?.error?.reason !== "needs-server") return undefined;
  return `${record.error.message} ${whatDiffered(record.calls, recorded) ?? ""}`.trim();
}
