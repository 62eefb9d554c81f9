import { useEffect, useEffectEvent, useId, useMemo, useState, type KeyboardEvent } from "react";
import { cn, ContextMenu, Dialog, MenuItem } from "@/components/ui";
import type { FileValue } from "@/lib/flow/file";
import type { Path } from "@/lib/flow/json";
import { asFile } from "@/lib/host/files";
import type { FieldActions } from "./fields";
import { FileDialog } from "./file-view";
import { JsonView } from "./json-view";
import type { Branches } from "./search";
import { TextView } from "./text-view";
import { commandsFor, RowButtons, RowContent, type FieldNote } from "./tree-row";
import { FIRST_PAGE, idOf, treeRows, type Opened, type TreeRow } from "./tree-rows";
import { ROW_HEIGHT, useRows } from "./use-rows";
import { isContainer, type Container } from "./values";

export interface ViewProps {
  value: Container;
  label: string;
  query: string;
  matches?: Branches;
  fields: FieldActions;
}

const INDENT = 14;
const MAX_PAGE = 10_000;

/** A field to point out, with a word for what it is. */
export interface FieldMark {
  path: Path;
  label: string;
}

export interface TreeOptions {
  /** Fields to point out. The tree scrolls to the first. */
  marks?: readonly FieldMark[];
  /** No level below this one opens by itself. */
  openDepth?: number;
  noteOf?(path: Path): FieldNote | undefined;
}

export function TreeView({ value, label, query, matches, fields, marks, openDepth, noteOf }: ViewProps & TreeOptions) {
  const [opened, setOpened] = useState<Opened>(new Map());
  const [activeId, setActiveId] = useState<string>();
  const [hoveredId, setHoveredId] = useState<string>();
  const [wholeRow, setWholeRow] = useState<TreeRow>();
  const [shownFile, setShownFile] = useState<FileValue>();
  const rows = useMemo(
    () =>
      treeRows(
        value,
        opened,
        matches,
        marks?.map(({ path }) => path),
        openDepth,
      ),
    [value, opened, matches, marks, openDepth],
  );
  const labels = new Map(marks?.toReversed().map(({ path, label }) => [idOf(path), label]));
  const { scroller, indexes, padding, scrollTo } = useRows(rows.length);
  const domId = useId();
  const at = useMemo(
    () =>
      Math.max(
        0,
        rows.findIndex(({ id }) => id === activeId),
      ),
    [rows, activeId],
  );
  const active = rows[at];
  const commandsOf = (row: TreeRow) =>
    commandsFor(
      row,
      fields,
      () => setWholeRow(row),
      () => setShownFile(asFile(row.value)),
    );

  // The first mark is brought into view, and only when it moves, so that the person can scroll away from it.
  const markedId = marks?.[0] && idOf(marks[0].path);
  const reveal = useEffectEvent(() => {
    const index = rows.findIndex(({ id }) => id === markedId);
    if (index >= 0) scrollTo(Math.max(0, index - 2), "start");
  });
  useEffect(() => reveal(), [markedId]);

  function toggle({ path, isOpen, more }: TreeRow) {
    if (isOpen === undefined && !more) return;
    const shown = more ? more.shown + Math.min(more.shown * 9, MAX_PAGE) : isOpen ? 0 : FIRST_PAGE;
    setOpened(new Map(opened).set(idOf(path), shown));
  }

  function moveTo(index: number) {
    if (!rows[index]) return;
    setActiveId(rows[index].id);
    scrollTo(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!active || event.ctrlKey || event.metaKey || event.altKey) return;
    const parentId = idOf(active.more ? active.path : active.path.slice(0, -1));
    const keys: Record<string, () => void> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ArrowRight: () => (active.isOpen ? moveTo(at + 1) : toggle(active)),
      ArrowLeft: () => (active.isOpen ? toggle(active) : moveTo(rows.findIndex(({ id }) => id === parentId))),
      Enter: () => toggle(active),
      " ": () => toggle(active),
    };
    const command = commandsOf(active).find(({ shortcut }) => shortcut.toLowerCase() === event.key.toLowerCase());
    const run = command?.run ?? keys[event.key];
    if (!run) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  }

  const menu = (active ? commandsOf(active) : []).map(({ label, icon, shortcut, run }) => (
    <MenuItem key={label} icon={icon} shortcut={shortcut} onSelect={run}>
      {label}
    </MenuItem>
  ));

  return (
    <>
      <ContextMenu items={menu}>
        <div
          ref={scroller}
          role="tree"
          aria-label={label}
          aria-activedescendant={indexes.includes(at) ? `${domId}-${at}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
          className="group/tree h-full overflow-y-auto px-1 pb-1 font-mono text-xs outline-none"
        >
          <div style={padding}>
            {indexes.map((index) => {
              const row = rows[index] as TreeRow;
              const level = row.path.length + (row.more ? 1 : 0);
              return (
                <div
                  key={row.id}
                  id={`${domId}-${index}`}
                  role="treeitem"
                  aria-level={level}
                  aria-expanded={row.isOpen}
                  aria-selected={index === at}
                  aria-current={row.id === markedId || undefined}
                  {...(!row.more && fields.dragProps(row.path))}
                  // A row that takes the place of the one under the pointer is never entered.
                  onPointerOver={() => setHoveredId(row.id)}
                  onPointerDown={() => setActiveId(row.id)}
                  onClick={() => toggle(row)}
                  onDoubleClick={() => row.isOpen === undefined && !row.more && fields.pick?.(row.path)}
                  style={{ height: ROW_HEIGHT, paddingLeft: 2 + (level - 1) * INDENT }}
                  className={cn(
                    "group relative flex cursor-default items-center rounded pr-2 -outline-offset-1 outline-accent hover:bg-hover [[draggable]]:cursor-grab",
                    row.id === markedId && "bg-accent-soft hover:bg-accent-soft",
                    index === at && "group-focus-visible/tree:bg-hover group-focus-visible/tree:outline-1",
                  )}
                >
                  <RowContent row={row} query={query} note={noteOf?.(row.path) ?? { label: labels.get(row.id) }} />
                  {row.id === hoveredId && !row.more && <RowButtons commands={commandsOf(row)} />}
                </div>
              );
            })}
          </div>
        </div>
      </ContextMenu>
      {shownFile && <FileDialog file={shownFile} onClose={() => setShownFile(undefined)} />}
      {wholeRow && (
        <Dialog
          open
          size="lg"
          onOpenChange={() => setWholeRow(undefined)}
          title={fields.nameOf(wholeRow.path)}
          className="px-2"
        >
          {isContainer(wholeRow.value) ? (
            <div className="h-[min(60vh,32rem)]">
              <JsonView value={wholeRow.value} label="Whole value" query="" fields={fields} />
            </div>
          ) : (
            <TextView value={wholeRow.value} label="Whole value" />
          )}
        </Dialog>
      )}
    </>
  );
}
