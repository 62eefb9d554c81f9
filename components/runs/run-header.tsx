import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ChevronRight, PencilLine, Square } from "lucide-react";
import Link from "next/link";
import { ForEditors } from "@/components/account/use-role";
import { SaveAsTest } from "./save-as-test";
import { api, runQuery } from "@/components/account/api";
import { useListHref } from "@/components/shell/list-address";
import { PageHeader } from "@/components/shell/page-header";
import { Button, formatDuration, RelativeTime, StatusBadge, toastError, useNow } from "@/components/ui";
import type { RunDetail } from "@/lib/sdk";
import { editorHref, runsHref } from "./links";
import { RetryLinks } from "./retry";
import { RunAgain } from "./run-again";
import { Source, whatRan } from "./source";

export function RunHeader({ run, hasStarted, tabOf }: { run: RunDetail; hasStarted: boolean; tabOf?: string }) {
  const now = useNow(run.finishedAt ? null : 1000);
  const elapsedMs = Math.max(0, Math.round((now - Date.parse(run.createdAt)) / 1000) * 1000);
  const listHref = useListHref(runsHref(tabOf));
  const title = (
    <>
      <Link href={listHref} className="rounded font-medium text-muted hover:text-fg">
        Runs
      </Link>
      <ChevronRight className="text-faint" />
      <span className="max-w-64 truncate">{tabOf ? whatRan(run) : run.flowName}</span>
    </>
  );
  return (
    <PageHeader title={title}>
      <div className="flex flex-1 items-center gap-x-3.5 gap-y-1 max-md:basis-full max-md:flex-wrap text-xs whitespace-nowrap text-muted">
        <span role="status" className="flex">
          <StatusBadge status={run.status === "queued" && hasStarted ? "running" : run.status} />
        </span>
        <Source source={run.source} />
        {!tabOf && <span>{whatRan(run)}</span>}
        <RetryLinks run={run} tabOf={tabOf} />
        <RelativeTime at={run.createdAt} />
        {run.status !== "waiting" && (
          <span className="tabular-nums">{formatDuration(run.finishedAt ? (run.durationMs ?? 0) : elapsedMs)}</span>
        )}
      </div>
      {run.flowId && !run.withheld && run.mode === "flow" && run.status === "succeeded" && (
        <SaveAsTest runId={run.id} flowId={run.flowId} />
      )}
      {run.flowId && !run.withheld && run.finishedAt && (
        <Button asChild icon={<PencilLine />}>
          <Link href={editorHref(run)}>Load into the editor</Link>
        </Button>
      )}
      <ForEditors>
        {run.finishedAt ? !run.withheld && <RunAgain run={run} tabOf={tabOf} /> : <Cancel runId={run.id} />}
      </ForEditors>
    </PageHeader>
  );
}

function Cancel({ runId }: { runId: string }) {
  const client = useQueryClient();
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.runs.cancel(runId),
    onSuccess: () => client.invalidateQueries({ queryKey: runQuery(runId).queryKey }),
    onError: (error) => toastError("Could not cancel the run", error),
  });
  return (
    <Button icon={<Square />} loading={isPending} onClick={() => mutate()}>
      Cancel run
    </Button>
  );
}
