import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/account/api";
import { useHasRole } from "@/components/account/use-role";
import { Button, Checkbox, ErrorState, Table, TableSkeleton, Th } from "@/components/ui";
import { BatchDialog, type Batch } from "./batch-dialog";
import { listFilterOf, type Filters } from "./filters";
import { RunRow } from "./run-row";
import { SelectionBar } from "./selection-bar";
import { useSelection } from "./use-selection";

const PAGE_SIZE = 50;

interface RunListProps {
  filters: Filters;
  /** Those of the pages passed on the way to this one. */
  cursors: string[];
  onPage(cursors: string[]): void;
  tabOf?: string;
  empty: ReactNode;
}

export function RunList(props: RunListProps) {
  // The dialog outlasts the list, which a batch may empty.
  const [batch, setBatch] = useState<Batch>();
  const [batchCount, setBatchCount] = useState(0);
  function close(hasRun: boolean) {
    setBatch(undefined);
    if (hasRun) setBatchCount(batchCount + 1);
  }
  return (
    <>
      <RunTable key={batchCount} {...props} onBatch={setBatch} />
      {batch && <BatchDialog batch={batch} tabOf={props.tabOf} onClose={close} />}
    </>
  );
}

function RunTable({ filters, cursors, onPage, onBatch, tabOf, empty }: RunListProps & { onBatch(batch: Batch): void }) {
  const maySelect = useHasRole("editor");
  const cursor = cursors.at(-1);
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ["runs", "list", filters, cursor],
    queryFn: ({ signal }) =>
      api.runs.list({ ...listFilterOf(filters, new Date()), cursor, limit: PAGE_SIZE }, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: 3000,
  });
  const selection = useSelection(JSON.stringify(filters), data?.data ?? []);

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
              <Th>
                <span className="flex items-center gap-2.5">
                  {maySelect && (
                    <Checkbox
                      label="Select this page"
                      checked={data.data.every(selection.has)}
                      onChange={(isOn) => selection.set(data.data, isOn)}
                    />
                  )}
                  {tabOf ? "Run" : "Flow"}
                </span>
              </Th>
              {!tabOf && <Th className="w-36">What ran</Th>}
              <Th className="w-30">Trigger</Th>
              <Th className="w-24 text-right">Time</Th>
              <Th className="w-32 text-right">Started</Th>
            </tr>
          </thead>
          <tbody>
            {data.data.map((run) => (
              <RunRow
                key={run.id}
                run={run}
                tabOf={tabOf}
                isSelected={selection.has(run)}
                onSelect={maySelect ? (isOn) => selection.set([run], isOn) : undefined}
              />
            ))}
          </tbody>
        </Table>
      </div>
      <SelectionBar
        onBatch={onBatch}
        selection={selection}
        filters={filters}
        hasMore={Boolean(cursor || nextCursor) || !data.data.every(selection.has)}
      />
      {(cursor || nextCursor) && (
        <nav aria-label="Pages" className="flex h-10 shrink-0 items-center gap-1 border-t pr-3 pl-5">
          <span className="flex-1 text-xs text-faint">Page {cursors.length + 1}</span>
          <Button size="sm" icon={<ChevronLeft />} disabled={!cursor} onClick={() => onPage(cursors.slice(0, -1))}>
            Newer
          </Button>
          <Button
            size="sm"
            disabled={!nextCursor}
            onClick={() => nextCursor && !isPlaceholderData && onPage([...cursors, nextCursor])}
          >
            Older
            <ChevronRight />
          </Button>
        </nav>
      )}
    </div>
  );
}
