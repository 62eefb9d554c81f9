"use client";

import { Plus, SearchX, Shapes, Upload } from "lucide-react";
import { useRef, useState, type DragEvent } from "react";
import { ForEditors, useRole } from "@/components/account/use-role";
import { PageHeader } from "@/components/shell/page-header";
import { usePageKey } from "@/components/shell/use-page-key";
import { Button, Dialog, EmptyState, ErrorState, SearchInput, TableSkeleton, Tooltip } from "@/components/ui";
import { Examples } from "./examples";
import { clearFilters, FilterBar, isNarrowed } from "./filter-bar";
import { LeftFlows } from "./left-flows";
import { FlowTable } from "./flow-table";
import { BLANK_FLOW, useCreateFlow, useFlowActions } from "./use-flow-actions";
import { useFlowList, setFilters } from "./use-flow-list";

export function FlowsPage() {
  const { list, filters, showMore, scrolling } = useFlowList();
  // The router passes the address on a moment late, which would lose keys typed meanwhile.
  const [text, setText] = useState(filters.search ?? "");
  const [followed, setFollowed] = useState(filters.search);
  if (followed !== filters.search) {
    setFollowed(filters.search);
    setText(new URLSearchParams(location.search).get("search") ?? "");
  }
  const [showsExamples, setShowsExamples] = useState(false);
  const isFiltered = isNarrowed(filters);
  const flows = list.data?.pages.flatMap((page) => page.data);
  const actions = useFlowActions();
  const { create, pending } = useCreateFlow();
  const isViewer = useRole() === "viewer";
  const page = useRef<HTMLDivElement>(null);
  const searchBox = useRef<HTMLInputElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  usePageKey("/", () => searchBox.current?.focus());
  usePageKey("n", () => isViewer || create(BLANK_FLOW));

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void actions.importFiles([...event.dataTransfer.files]);
  }

  function content() {
    if (list.error) return <ErrorState title="Could not load your flows" error={list.error} onRetry={list.refetch} />;
    if (!flows || (flows.length === 0 && list.isPlaceholderData)) return <TableSkeleton label="Loading flows" />;
    if (flows.length > 0) return <FlowTable flows={flows} actions={actions} />;
    if (!isFiltered && isViewer)
      return (
        <EmptyState
          icon={<Shapes />}
          title="No flows yet"
          description="The flows that editors make will be listed here."
        />
      );
    if (!isFiltered) return <Welcome />;
    return (
      <EmptyState
        icon={<SearchX />}
        title="No flow matches"
        description="A flow has to meet every filter. The search looks in names, descriptions and tags."
        action={<Button onClick={clearFilters}>Show all flows</Button>}
      />
    );
  }

  return (
    <div ref={page} className="flex h-full flex-col" onDragOver={onDrag} onDrop={onDrag}>
      <PageHeader title="Flows">
        <SearchInput
          ref={searchBox}
          label="Search flows"
          shortcut="/"
          value={text}
          onChange={(typed) => {
            setText(typed);
            setFilters({ search: typed || null });
          }}
          onKeyDown={(event) => {
            if (event.key !== "ArrowDown") return;
            event.preventDefault();
            page.current?.querySelector<HTMLElement>("[data-row-link]")?.focus();
          }}
          className="mr-auto w-60 max-md:grow"
        />
        <ForEditors>
          <Button variant="ghost" icon={<Shapes />} onClick={() => setShowsExamples(true)}>
            Examples
          </Button>
          <Tooltip content="Choose flow files or n8n workflows, or drop them on this page">
            <Button icon={<Upload />} onClick={() => picker.current?.click()}>
              Import
            </Button>
          </Tooltip>
          <input
            ref={picker}
            type="file"
            hidden
            multiple
            accept=".json,application/json"
            onChange={({ target }) => {
              void actions.importFiles([...(target.files ?? [])]);
              // So that the same file can be chosen again once it is mended.
              target.value = "";
            }}
          />
          <Tooltip content="Start from a blank canvas" shortcut="N">
            <Button variant="primary" icon={<Plus />} loading={!!pending} onClick={() => create(BLANK_FLOW)}>
              New flow
            </Button>
          </Tooltip>
        </ForEditors>
      </PageHeader>
      <LeftFlows />
      {(isFiltered || !!flows?.length) && <FilterBar filters={filters} />}
      <div {...scrolling} className="min-h-0 flex-1 overflow-auto">
        {content()}
        {list.hasNextPage && (
          <Button variant="ghost" loading={list.isFetchingNextPage} onClick={showMore} className="mx-auto my-3 flex">
            Show more flows
          </Button>
        )}
      </div>
      <Dialog
        size="xl"
        open={showsExamples}
        onOpenChange={setShowsExamples}
        title="Start from an example"
        description="You get a copy of your own to change."
      >
        <Examples />
      </Dialog>
    </div>
  );
}

function Welcome() {
  return (
    <div className="mx-auto max-w-6xl px-4 py-8 md:px-8 md:pt-[10vh]">
      <h2 className="text-2xl font-semibold tracking-tight">Make your first flow</h2>
      <p className="mt-2 mb-7 max-w-xl text-base text-muted">
        Draw the steps, write JavaScript or Python against real data, and see the result as you type. Open an example to
        try it, start from nothing, or drop an n8n workflow here.
      </p>
      <Examples />
    </div>
  );
}
