import { useQueries } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { ForEditors } from "@/components/account/use-role";
import { useEditorState } from "@/components/editor/editor-context";
import { ErrorState, formatDateTime, LoadingState, Notice, Segmented } from "@/components/ui";
import type { VersionSummary } from "@/lib/sdk";
import { FlowReview } from "./flow-review";
import { HowItStarts } from "./how-it-starts";
import { versionQuery } from "./queries";
import { RunsAsNotice } from "./runs-as";
import { useLive } from "./use-live";
import { MakeLiveButton, notRestoredIn, RestoreButton, UnpublishButton } from "./version-actions";

const COMPARISONS = [
  { value: "previous", label: "What it changed" },
  { value: "live", label: "Against what is live" },
  { value: "draft", label: "What restoring would change" },
] as const;

export function VersionDetail({ flowId, summary }: { flowId: string; summary: VersionSummary }) {
  const { version: number, note, createdAt, isPublished } = summary;
  const [picked, setPicked] = useState<(typeof COMPARISONS)[number]["value"]>("previous");
  const draft = useEditorState((state) => state.flow);
  const { publication, version: live } = useLive(flowId);
  const queries = useQueries({ queries: [number, number - 1].filter(Boolean).map((one) => versionQuery(flowId, one)) });
  const [version, previous] = queries.map(({ data }) => data);
  const failed = queries.find(({ error }) => error);
  const options = COMPARISONS.filter(({ value }) => value !== "live" || (live && !isPublished));
  const comparison = options.some(({ value }) => value === picked) ? picked : "previous";
  // Restoring changes no saved script or tool.
  const asDraft = useMemo(() => ({ flow: draft, frozen: version?.frozen ?? [] }), [draft, version]);

  if (failed) return <ErrorState title="Could not load this version" error={failed.error} onRetry={failed.refetch} />;
  if (!version || queries.some(({ isPending }) => isPending)) return <LoadingState />;
  const notRestored = comparison === "draft" && notRestoredIn(version);
  return (
    <div className="mx-auto flex max-w-3xl flex-col gap-5 px-4 py-5 md:px-6">
      <div className="flex flex-wrap items-start gap-2">
        <div className="min-w-40 flex-1">
          <h2 className="text-base font-semibold">Version {number}</h2>
          <p className="text-xs text-faint">Published {formatDateTime(createdAt)}</p>
          {note && <p className="mt-2 wrap-anywhere text-muted">{note}</p>}
        </div>
        <ForEditors>
          {isPublished && <UnpublishButton flowId={flowId} />}
          <RestoreButton flowId={flowId} version={version} />
          {!isPublished && <MakeLiveButton flowId={flowId} version={version} />}
        </ForEditors>
      </div>
      {publication?.version === number && (
        <>
          <RunsAsNotice flowId={flowId} />
          <HowItStarts flow={version.flow} publication={publication} />
        </>
      )}
      <Segmented label="Compare" options={options} value={comparison} onChange={setPicked} className="self-start" />
      {notRestored && <Notice tone="warning">{notRestored}</Notice>}
      <FlowReview
        key={`${number} ${comparison}`}
        before={{ previous, live, draft: asDraft }[comparison]}
        after={version}
      />
    </div>
  );
}
