import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Database, RotateCw, SearchX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useHasRole } from "@/components/account/use-role";
import { useRefresh } from "@/components/resources/kinds";
import { api } from "@/components/account/api";
import { Button, EmptyState, ErrorState, formatCount, IconButton, TableSkeleton } from "@/components/ui";
import { ApiError, type Collection, type CollectionRecord } from "@/lib/sdk";
import { columnsOf, filterOf, type Condition } from "./field-values";
import { FilterBar } from "./filter-bar";
import { countQuery, recordsKey } from "./queries";
import { RecordTable } from "./record-table";
import { useRights } from "./rights";
import { SelectionBar } from "./selection-bar";
import { ExportMenu, ImportButton } from "./transfer";

const PAGE_SIZE = 50;
const MAX_COLUMNS = 40;

interface RecordsProps {
  collection: Collection;
  /** The button that adds a record, for one who may. */
  create: ReactNode;
  onOpen(record: CollectionRecord): void;
}

/** A collection's records, a page at a time. The selection outlasts paging and filtering. */
export function Records({ collection, create, onOpen }: RecordsProps) {
  const { name, fields, unique } = collection;
  const [view, setView] = useState({ conditions: [] as Condition[], sort: "-createdAt", offset: 0 });
  const { conditions, sort, offset } = view;
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const { may, scope } = useRights(collection);
  const canSelect = useHasRole("editor") || may("delete");
  const refresh = useRefresh();

  const filter = filterOf(conditions);
  const count = useQuery(countQuery(name, filter)).data;
  const page = useQuery({
    queryKey: recordsKey(name, filter, sort, offset),
    queryFn: ({ signal }) => api.records.list(name, { filter, sort, offset, limit: PAGE_SIZE }, { signal }),
    placeholderData: keepPreviousData,
  });
  const records = page.data?.data;
  // The last page has lost its last record.
  if (records?.length === 0 && offset > 0 && !page.isPlaceholderData) setView({ ...view, offset: offset - PAGE_SIZE });
  const columns = columnsOf(collection, records ?? []);

  const setConditions = (next: Condition[]) => setView({ ...view, conditions: next, offset: 0 });
  const select = (ids: string[], isSelected: boolean) =>
    setSelected((old) => new Set(isSelected ? [...old, ...ids] : [...old].filter((id) => !ids.includes(id))));

  function content() {
    const clear = <Button onClick={() => setConditions([])}>Clear the filters</Button>;
    if (page.error instanceof ApiError && page.error.status === 400 && conditions.length > 0)
      return (
        <EmptyState
          icon={<SearchX />}
          title="This filter cannot be used"
          description={page.error.message}
          action={clear}
        />
      );
    if (page.error) return <ErrorState title="Could not load the records" error={page.error} onRetry={page.refetch} />;
    if (!records || (records.length === 0 && page.isPlaceholderData)) return <TableSkeleton label="Loading records" />;
    if (records.length > 0)
      return (
        <RecordTable
          {...{ records, unique, sort, onOpen }}
          columns={columns.slice(0, MAX_COLUMNS)}
          selected={canSelect ? selected : undefined}
          onSelect={select}
          onSort={(next) => setView({ ...view, sort: next, offset: 0 })}
        />
      );
    if (conditions.length === 0)
      return (
        <EmptyState
          icon={<Database />}
          title="No records yet"
          description={`Import a spreadsheet, or have a script add a record with collections.create(${JSON.stringify(name)}, { … }).`}
          action={create}
        />
      );
    return <EmptyState icon={<SearchX />} title="No record matches" action={clear} />;
  }

  const turn = (label: string, icon: ReactNode, to: number, isThere: boolean) => (
    // Still focusable at the end, where the key press that got there left the focus.
    <IconButton
      {...{ label, icon }}
      aria-disabled={!isThere}
      className="aria-disabled:opacity-40"
      onClick={() => isThere && setView({ ...view, offset: to })}
    />
  );
  const range = records?.length ? `${formatCount(offset + 1)}–${formatCount(offset + records.length)}` : "0";
  return (
    <>
      <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-1.5 border-b px-3 py-1.5">
        <FilterBar {...{ columns, fields, conditions }} onChange={setConditions} />
        {selected.size > 0 && (
          <SelectionBar collection={collection} ids={[...selected]} onUnselect={(ids) => select(ids, false)} />
        )}
        {selected.size === 0 && (
          <div className="ml-auto flex items-center gap-1">
            {may("create") && <ImportButton collection={collection} />}
            {Boolean(count) && <ExportMenu {...{ collection, filter }} />}
          </div>
        )}
      </div>
      <div key={offset} className="min-h-0 flex-1 overflow-auto">
        {content()}
      </div>
      <div className="flex min-h-10 shrink-0 items-center gap-1 border-t pr-3 pl-5 text-xs text-faint">
        <span role="status" aria-label="Shown" className="mr-auto tabular-nums">
          {records && `${range}${count === undefined ? "" : ` of ${formatCount(count)}`}`}
          {scope("read") === "own" && ". The rules show you only the records that you made."}
          {columns.length > MAX_COLUMNS &&
            `. ${MAX_COLUMNS} of ${columns.length} fields are shown. Open a record to see all of its own.`}
        </span>
        <IconButton label="Refresh" icon={<RotateCw />} onClick={refresh} />
        {turn("Previous page", <ChevronLeft />, offset - PAGE_SIZE, offset > 0)}
        {turn("Next page", <ChevronRight />, offset + PAGE_SIZE, offset + PAGE_SIZE < (count ?? 0))}
      </div>
    </>
  );
}
