import { experimental_streamedQuery as streamedQuery, useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import Link from "next/link";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { openDialog } from "@/components/editor/panels";
import { runHref } from "@/components/runs/links";
import { Source, whatRan } from "@/components/runs/source";
import { api } from "@/components/account/api";
import {
  Button,
  Disclosure,
  EmptyState,
  ErrorState,
  LoadingState,
  plural,
  RelativeTime,
  Spinner,
  StatusIcon,
} from "@/components/ui";
import type { Replayed } from "@/lib/sdk";
import { draftToSend } from "./drafts";
import { Findings, Verdict } from "./findings";

function summaryOf(results: Replayed[]): string {
  const count = (wanted: Replayed["verdict"]) => results.filter(({ verdict }) => verdict === wanted).length;
  const runs = plural(results.length, "run");
  if (count("same") === results.length) return `Nothing changes in ${runs}.`;
  if (count("incomplete") === results.length) return `Cannot tell: ${runs} could not be followed to the end.`;
  const incomplete = count("incomplete") > 0 ? ` ${count("incomplete")} could not be followed to the end.` : "";
  return `${count("changed")} of ${runs} would change.${incomplete}`;
}

function RunRow({ result, isOpen }: { result: Replayed; isOpen: boolean }) {
  const { run, verdict, findings } = result;
  const title = (
    <span className="flex items-center gap-2.5 pl-1">
      <StatusIcon status={run.status} />
      <RelativeTime at={run.createdAt} className="w-20 text-left text-fg" />
      <Source source={run.source} />
      <span className="font-normal">{whatRan(run)}</span>
    </span>
  );
  const summary = (
    <>
      <span className="min-w-0 flex-1 basis-0 truncate px-2 text-right text-xs text-faint">{findings[0]?.message}</span>
      <Verdict verdict={verdict} />
    </>
  );
  return (
    <li className="px-2 py-1">
      <Disclosure defaultOpen={isOpen} title={title} summary={summary}>
        <div className="flex flex-col gap-2 px-1 pb-2">
          <Findings comparison={result} />
          <Button asChild size="sm" className="self-start">
            <Link prefetch={false} href={runHref(run.id, run.flowId ?? undefined)} onClick={() => openDialog(null)}>
              Open the run
            </Link>
          </Button>
        </div>
      </Disclosure>
    </li>
  );
}

/** Replays as soon as it is shown. Leaving stops the replay. */
export function ReplayedRuns({ limit }: { limit: number }) {
  const editor = useEditor();
  const flowId = useEditorState((state) => state.flowId);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["replay", flowId, limit],
    queryFn: streamedQuery({
      streamFn: ({ signal }) =>
        api.replay.runs(flowId, { flow: { ...draftToSend(editor), tests: undefined }, limit }, { signal }),
    }),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  const [started] = data ?? [];
  if (error) return <ErrorState title="Could not replay" error={error} onRetry={refetch} />;
  if (started?.type !== "replay-started") return <LoadingState label="Replaying" />;
  if (started.count === 0)
    return (
      <EmptyState
        icon={<History />}
        title="No runs to replay yet"
        description="Run the flow, or publish it and let its trigger start it. Then edit, and see here what would change."
      />
    );

  const results = (data ?? []).filter((event) => event.type === "replayed");
  const listed = ["changed", "incomplete", "same"].flatMap((wanted) =>
    results.filter(({ verdict }) => verdict === wanted),
  );
  return (
    <div className="flex flex-col gap-3">
      <p role="status" className="flex items-center gap-2 font-medium">
        {isFetching && <Spinner />}
        {isFetching ? `Replayed ${results.length} of ${plural(started.count, "run")}…` : summaryOf(results)}
      </p>
      <p className="-mt-2 text-xs text-faint">
        Compared with {started.liveVersion ? `version ${started.liveVersion}, which is live` : "the flow as it ran"}.
      </p>
      <ul aria-label="Replayed runs" className="divide-y rounded-lg border empty:hidden">
        {listed.map((result) => (
          <RunRow key={result.run.id} result={result} isOpen={result === listed[0] && result.verdict !== "same"} />
        ))}
      </ul>
    </div>
  );
}
