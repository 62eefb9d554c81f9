"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { Badge, Button, EmptyState, ErrorState, LoadingState, RelativeTime } from "@/components/ui";
import { versionsQuery } from "./queries";
import { VersionDetail } from "./version-detail";

export function VersionsPage({ flowId }: { flowId: string }) {
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery(
    versionsQuery(flowId),
  );
  const [picked, setPicked] = useState<number>();
  const versions = data?.pages.flatMap((page) => page.data);

  if (!versions)
    return error ? (
      <ErrorState title="Could not load the versions" error={error} onRetry={refetch} />
    ) : (
      <LoadingState />
    );
  const shown = versions.find(({ version }) => version === picked) ?? versions[0];
  if (!shown)
    return (
      <EmptyState
        icon={<History />}
        title="Not published yet"
        description="Publish makes a version of the draft. Webhooks and schedules run that version, so you can go on editing safely."
      />
    );

  return (
    <div className="flex h-full bg-surface max-md:flex-col">
      <nav
        aria-label="Versions"
        className="flex shrink-0 flex-col gap-0.5 overflow-y-auto p-2 max-md:max-h-1/4 max-md:border-b md:w-56 md:border-r lg:w-72"
      >
        {versions.map(({ version, note, createdAt, isPublished }) => (
          <button
            key={version}
            type="button"
            aria-current={version === shown.version || undefined}
            onClick={() => setPicked(version)}
            className="rounded-md px-2.5 py-2 text-left focus-inset hover:bg-hover aria-[current]:bg-active"
          >
            <span className="flex items-center gap-2 font-medium">
              Version {version}
              {isPublished && <Badge tone="success">Live</Badge>}
              <RelativeTime at={createdAt} className="ml-auto text-xs font-normal text-faint" />
            </span>
            {note && <span className="mt-0.5 block truncate text-xs text-muted">{note}</span>}
          </button>
        ))}
        {hasNextPage && (
          <Button variant="ghost" loading={isFetchingNextPage} onClick={() => fetchNextPage()}>
            Show older versions
          </Button>
        )}
      </nav>
      <div className="min-h-0 min-w-0 flex-1 overflow-y-auto">
        <VersionDetail flowId={flowId} summary={shown} />
      </div>
    </div>
  );
}
