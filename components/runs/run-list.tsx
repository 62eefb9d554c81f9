import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/account/api";
import {
  Button,
  ErrorState,
  formatDuration,
  RelativeTime,
  RowLink,
  StatusIcon,
  Table,
  TableSkeleton,
  Td,
  Th,
  Tr,
} from "@/components/ui";
import type { RunSummary } from "@/lib/sdk";
import { listFilterOf, type Filters } from "./filters";
import { runHref } from "./links";
import { Source, whatRan } from "./source";

const PAGE_SIZE = 50;

export function RunList({ filters, tabOf, empty }: { filters: Filters; tabOf?: string; empty: ReactNode }) {
  // The cursors of the pages passed on the way to this one. They hold only for the filters that gave them.
  const filterKey = JSON.stringify(filters);
  const [trail, setTrail] = useState({ filterKey, cursors: [] as string[] });
  const cursors = trail.filterKey === filterKey ? trail.cursors : [];
  const cursor = cursors.at(-1);
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ["runs", "list", filters, cursor],
    queryFn: ({ signal }) =>
      api.runs.list({ ...listFilterOf(filters, new Date()), cursor, limit: PAGE_SIZE }, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: 3000,
  });

  if (error) return <ErrorState title="Could not load the runs" error={error} onRetry={refetch} />;
  if (!data) return <TableSkeleton label="Loading runs" />;
  if (data.data.length === 0 && !cursor) return empty;
  const { nextCursor } = data;
  return (
    <div className="flex h-full flex-col">
      <div key={cursor} className="min-h-0 flex-1 overflow-auto">
        <Table label="Runs" className="min-w-180">
          <thead>
            <tr>
              <Th>{tabOf ? "Run" : "Flow"}</Th>
              {!tabOf && <Th className="w-36">What ran</Th>}
              <Th className="w-30">Trigger</Th>
              <Th className="w-24 text-right">Time</Th>
              <Th className="w-32 text-right">Started</Th>
            </tr>
          </thead>
          <tbody>
            {data.data.map((run) => (
              <RunRow key={run.id} run={run} tabOf={tabOf} />
            ))}
          </tbody>
        </Table>
      </div>
      {(cursor || nextCursor) && (
        <nav aria-label="Pages" className="flex h-10 shrink-0 items-center gap-1 border-t pr-3 pl-5">
          <span className="flex-1 text-xs text-faint">Page {cursors.length + 1}</span>
          <Button
            size="sm"
            icon={<ChevronLeft />}
            disabled={!cursor}
            onClick={() => setTrail({ filterKey, cursors: cursors.slice(0, -1) })}
          >
            Newer
          </Button>
          <Button
            size="sm"
            disabled={!nextCursor}
            onClick={() =>
              nextCursor && !isPlaceholderData && setTrail({ filterKey, cursors: [...cursors, nextCursor] })
            }
          >
            Older
            <ChevronRight />
          </Button>
        </nav>
      )}
    </div>
  );
}

function RunRow({ run, tabOf }: { run: RunSummary; tabOf?: string }) {
  const { status, error, durationMs } = run;
  return (
    <Tr>
      <Td>
        <div className="flex items-center gap-x-2.5 max-md:flex-wrap">
          <StatusIcon status={status} />
          <RowLink href={runHref(run.id, tabOf)} className="max-w-2/3 shrink-0 truncate font-medium">
            {tabOf ? whatRan(run) : run.flowName || "Untitled flow"}
          </RowLink>
          {status === "failed" && error && (
            <span className="text-xs text-muted max-md:line-clamp-2 max-md:basis-full md:truncate">
              {error.step && <span className="font-mono text-danger">{error.step} </span>}
              {error.message.slice(0, 300)}
            </span>
          )}
        </div>
      </Td>
      {!tabOf && <Td className="text-xs text-muted">{whatRan(run)}</Td>}
      <Td>
        <Source source={run.source} />
      </Td>
      <Td className="text-right text-xs text-muted tabular-nums">
        {durationMs === null ? "–" : formatDuration(durationMs)}
      </Td>
      <Td className="text-right text-xs text-faint">
        <RelativeTime at={run.createdAt} className="relative" />
      </Td>
    </Tr>
  );
}
