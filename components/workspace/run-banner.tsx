import Link from "next/link";
import { SaveAsTest } from "@/components/runs/save-as-test";
import { Button, RelativeTime, StatusIcon, statusLabel } from "@/components/ui";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { canvasView } from "@/components/editor/panels";
import { WaitingRun } from "@/components/inspector/waiting-run";

/** How the run shown on the canvas went, with the way to its failure and to its page. */
export function RunBanner() {
  const editor = useEditor();
  const run = useEditorState((state) => state.run);
  const flowId = useEditorState((state) => state.flowId);
  const failedStep = useEditorState(({ run, placed, openKey }) =>
    run?.failedStep && run.failedStep !== openKey && placed.has(run.failedStep) ? run.failedStep : undefined,
  );
  if (!run) return null;
  const status = run.status === "refused" ? "failed" : run.status;
  const what = `Run${run.step ? ` of ${run.step}` : ""}`;
  const outcome =
    run.status === "refused"
      ? run.id
        ? "lost touch with the server"
        : "did not start"
      : statusLabel(status).toLowerCase();
  return (
    <div
      role="status"
      aria-label="Latest run"
      className="absolute top-3 left-3 z-10 flex min-h-8 max-w-[calc(100%-1.5rem)] items-center gap-1.5 rounded-lg border bg-surface py-0.5 pr-1 pl-2.5 text-xs shadow-card"
    >
      <StatusIcon status={status} />
      <span className={status === "waiting" ? "sr-only" : "truncate pr-1.5"} title={run.message}>
        <span className="font-medium">{status === "running" ? "Running…" : `${what} ${outcome}`}</span>
        {run.stored && run.createdAt && status !== "running" && (
          <span className="text-muted">
            {" "}
            <RelativeTime at={run.createdAt} />
          </span>
        )}
        {run.progress && (
          <span className="text-muted">
            {" "}
            {run.progress.key}: {run.progress.text}
          </span>
        )}
        {run.message && status === "failed" && <span className="text-muted">: {run.message.slice(0, 140)}</span>}
      </span>
      {run.id && status === "waiting" && <WaitingRun runId={run.id} />}
      {failedStep && status === "failed" && (
        <Button
          size="sm"
          onClick={() => {
            editor.open(failedStep);
            canvasView()?.reveal(failedStep, true);
          }}
        >
          Open <span className="max-w-32 truncate @max-sm:sr-only">{failedStep}</span>
        </Button>
      )}
      {run.id && run.mode === "flow" && status === "succeeded" && (
        <span className="flex @max-sm:hidden">
          <SaveAsTest size="sm" variant="ghost" runId={run.id} flowId={flowId} />
        </span>
      )}
      {run.id && (
        <Button size="sm" variant="ghost" className="@max-2xs:hidden" asChild>
          <Link prefetch={false} href={`/flows/${flowId}/runs?run=${run.id}`}>
            Details
          </Link>
        </Button>
      )}
    </div>
  );
}
