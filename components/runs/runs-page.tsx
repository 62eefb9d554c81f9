"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Activity } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { api } from "@/components/account/api";
import { setQuery } from "@/components/shell/list-address";
import { PageHeader } from "@/components/shell/page-header";
import { Button, EmptyState, Notice } from "@/components/ui";
import { FilterBar, type SetFilters } from "./filter-bar";
import { readFilters, statsQueryOf } from "./filters";
import { RunChart } from "./run-chart";
import { RunList } from "./run-list";
import { RunSearch } from "./run-search";

/** A change of filter goes back to the first page.  */
const setFilters: SetFilters = (changes) => setQuery({ pages: null, ...changes });

const NO_FILTERS = { flow: null, status: null, source: null, tests: null, bucket: null, search: null, range: "all" };

/** All runs, or with `flowId` that flow's Runs tab. The filters live in the address, so a view can be shared. */
export function RunsPage({ flowId }: { flowId?: string }) {
  const query = useSearchParams();
  const filters = readFilters(query, flowId);
  const stats = useQuery({
    queryKey: ["runs", "stats", { ...filters, bucket: undefined, search: undefined }],
    queryFn: ({ signal }) => api.runs.stats(statsQueryOf(filters, new Date()), { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: 9000,
  });
  const isNarrowed = ["flow", "status", "source", "tests", "bucket", "search"].some((name) => query.has(name));
  const isAllTime = filters.range.value === "all";

  const empty = (
    <EmptyState
      icon={<Activity />}
      title={
        isNarrowed
          ? "No run matches"
          : isAllTime
            ? "No runs yet"
            : `No runs in the ${filters.range.label.toLowerCase()}`
      }
      description={
        filters.search
          ? "A search finds whole words in a run's input or error."
          : isNarrowed
            ? "Try a longer period or fewer filters."
            : "Press Run in the editor, or publish a webhook or a schedule. Each run is kept here with what every step saw and gave."
      }
      action={(isNarrowed || !isAllTime) && <Button onClick={() => setFilters(NO_FILTERS)}>Show all runs</Button>}
    />
  );

  return (
    <div className="flex h-full flex-col bg-surface">
      <PageHeader title="Runs">
        <RunSearch search={filters.search} onChange={setFilters} />
        <FilterBar filters={filters} onChange={setFilters} hasFlows={!flowId} />
      </PageHeader>
      {stats.error ? (
        <Notice tone="warning" className="m-3">
          The chart could not be loaded. {stats.error.message}
        </Notice>
      ) : (
        <RunChart
          stats={stats.data}
          countsTests={filters.isTest ?? false}
          picked={filters.bucket}
          onPick={(bucket) => setFilters({ bucket: bucket === filters.bucket ? null : String(bucket) })}
        />
      )}
      <div className="min-h-0 flex-1">
        <RunList
          filters={filters}
          cursors={query.get("pages")?.split(",") ?? []}
          onPage={(cursors) => setFilters({ pages: cursors.join() || null })}
          tabOf={flowId}
          empty={empty}
        />
      </div>
    </div>
  );
}
