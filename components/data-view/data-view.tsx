"use client";

import { Braces, Eye, ListTree, Search, Table2 } from "lucide-react";
import { memo, useMemo, useState, type ReactNode } from "react";
import { cn, CopyButton, EmptyState, formatCount, plural, Segmented, Select, useStored } from "@/components/ui";
import { formatPath, type Json } from "@/lib/flow/json";
import { asFile } from "@/lib/host/files";
import { DownloadMenu } from "./download-menu";
import { fieldActions, textToCopy, type FieldOptions } from "./fields";
import { FileBar, FileContent } from "./file-view";
import { JsonView } from "./json-view";
import { canShow } from "./read-file";
import { MAX_MATCHES } from "./search";
import { TableView } from "./table-view";
import { findLists } from "./tables";
import { TextView } from "./text-view";
import { TreeView, type TreeOptions } from "./tree-view";
import { useSearch } from "./use-search";
import { childKeys, childOf, isContainer, sizeOf, take } from "./values";

const MODES = [
  { value: "tree", label: "Tree", icon: <ListTree /> },
  { value: "table", label: "Table", icon: <Table2 /> },
  { value: "json", label: "JSON", icon: <Braces /> },
] as const;
type Mode = (typeof MODES)[number]["value"];
const WITH_CONTENT = [{ value: "content", label: "Content", icon: <Eye /> }, ...MODES] as const;

/** The first files among a value's own fields. The others are opened from their rows. */
const filesIn = (value: Json) =>
  isContainer(value)
    ? take(childKeys(value), 50)
        .flatMap((key) => asFile(childOf(value, key)) ?? [])
        .slice(0, 2)
    : [];

export interface DataViewProps extends FieldOptions, TreeOptions {
  value: Json;
  /** The accessible name. The chosen view is remembered under it, and downloads are named after it. */
  label?: string;
  /** Shown at the start of the toolbar. */
  title?: ReactNode;
  className?: string;
}

/** Any JSON value, of any size. It fills its parent, which must have a height. */
export const DataView = memo(function DataView(props: DataViewProps) {
  const { value, label = "Data", title, marks, openDepth, noteOf, className, ...options } = props;
  const [mode, setMode] = useStored<Mode>(`data-view.${label}`, "tree");
  const [query, setQuery] = useState("");
  const [listName, setListName] = useState<string>();
  const found = useSearch(value, query);
  const lists = useMemo(() => findLists(value), [value]);
  const list = lists.find((path) => formatPath(path) === listName) ?? lists[0];
  const container = isContainer(value) && sizeOf(value) > 0 ? value : undefined;
  const file = useMemo(() => asFile(value), [value]);
  const hasContent = file !== undefined && canShow(file);
  // Where fields are picked or marked, they matter more than what the file holds.
  const [wantsContent, setWantsContent] = useState(!options.onPick && !marks);
  const showsContent = hasContent && wantsContent && !query;

  function choose(next: Mode | "content") {
    setWantsContent(next === "content");
    if (next !== "content") setMode(next);
  }

  function content() {
    if (showsContent) return <FileContent file={file} />;
    if (!container) return <TextView value={value} label={label} />;
    if (found?.count === 0) return <EmptyState title="No matches" description="No key or value contains that text." />;
    const view = { value: container, label, query, matches: found?.branches, fields: fieldActions(options) };
    if (mode === "table") return <TableView key={listName} {...view} at={list ?? []} />;
    // What was closed before a search must not hide its matches.
    return mode === "json" ? (
      <JsonView {...view} />
    ) : (
      <TreeView key={found ? query : ""} {...view} {...{ marks, openDepth, noteOf }} />
    );
  }

  return (
    <div
      className={cn(
        "@container flex h-full min-h-0 min-w-0 flex-col",
        !container && !title && "flex-row-reverse",
        className,
      )}
    >
      <div className="flex h-8 shrink-0 items-center gap-1 px-1.5 text-xs">
        {title}
        {container ? <SearchBox label={label} query={query} onChange={setQuery} /> : <span className="flex-1" />}
        {found && (
          <span role="status" className="whitespace-nowrap text-faint @max-xs:sr-only">
            {found.count === MAX_MATCHES
              ? `First ${formatCount(MAX_MATCHES)}`
              : plural(found.count, "match", "matches")}
          </span>
        )}
        {container && (
          <Segmented
            label={`Show ${label} as`}
            size="sm"
            iconsOnly
            options={hasContent ? WITH_CONTENT : MODES}
            value={showsContent ? "content" : mode}
            onChange={choose}
          />
        )}
        <div className={cn("flex", container && "@max-3xs:hidden")}>
          <CopyButton text={() => textToCopy(value)} />
          <DownloadMenu name={label.toLowerCase()} value={value} list={list} />
        </div>
      </div>
      {file ? (
        <FileBar file={file} isShown={showsContent} />
      ) : (
        filesIn(value).map((one, at) => <FileBar key={at} file={one} />)
      )}
      {mode === "table" && list && list.length > 0 && (
        <Select
          label="List to show"
          variant="ghost"
          size="sm"
          value={formatPath(list)}
          onChange={setListName}
          options={lists.map(formatPath).map((name) => ({ value: name, label: name }))}
          className="mx-1 mb-1 shrink-0 self-start font-mono"
        />
      )}
      <div className="min-h-0 min-w-0 flex-1">{content()}</div>
    </div>
  );
});

function SearchBox({ label, query, onChange }: { label: string; query: string; onChange(query: string): void }) {
  return (
    <label className="flex h-6 min-w-0 flex-1 items-center gap-1.5 rounded-md px-1.5 outline-accent focus-within:outline-1 hover:bg-hover">
      <Search className="size-3 text-faint" />
      <input
        aria-label={`Search ${label}`}
        placeholder="Search"
        spellCheck={false}
        value={query}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Escape" || !query) return;
          event.stopPropagation();
          onChange("");
        }}
        className="w-full min-w-0 outline-none placeholder:text-faint"
      />
    </label>
  );
}
