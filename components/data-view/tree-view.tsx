import { useId, useMemo, useState, type KeyboardEvent } from "react";
import { cn, ContextMenu, Dialog, MenuItem } from "@/components/ui";
import type { FieldActions } from "./fields";
import type { Branches } from "./search";
import { TextView } from "./text-view";
import { commandsFor, RowButtons, RowContent } from "./tree-row";
import { FIRST_PAGE, idOf, treeRows, type Opened, type TreeRow } from "./tree-rows";
import { ROW_HEIGHT, useRows } from "./use-rows";
import type { Container } from "./values";

export interface ViewProps {
  value: Container;
  label: string;
  query: string;
  matches?: Branches;
  fields: FieldActions;
}

const INDENT = 14;
const MAX_PAGE = 10_000;

export function TreeView({ value, label, query, matches, fields }: ViewProps) {
  const [opened, setOpened] = useState<Opened>(new Map());
  const [activeId, setActiveId] = useState<string>();
  const [hoveredId, setHoveredId] = useState<string>();
  const [textRow, setTextRow] = useState<TreeRow>();
  const rows = useMemo(() => treeRows(value, opened, matches), [value, opened, matches]);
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
  const commandsOf = (row: TreeRow) => commandsFor(row, fields, () => setTextRow(row));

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
                  {...(!row.more && fields.dragProps(row.path))}
                  onPointerEnter={() => setHoveredId(row.id)}
                  onPointerDown={() => setActiveId(row.id)}
                  onClick={() => toggle(row)}
                  onDoubleClick={() => row.isOpen === undefined && !row.more && fields.pick?.(row.path)}
                  style={{ height: ROW_HEIGHT, paddingLeft: 2 + (level - 1) * INDENT }}
                  className={cn(
                    "group relative flex cursor-default items-center rounded pr-2 -outline-offset-1 outline-accent hover:bg-hover [[draggable]]:cursor-grab",
                    index === at && "group-focus-visible/tree:bg-hover group-focus-visible/tree:outline-1",
                  )}
                >
                  <RowContent row={row} query={query} />
                  {row.id === hoveredId && !row.more && <RowButtons commands={commandsOf(row)} />}
                </div>
              );
            })}
          </div>
        </div>
      </ContextMenu>
      {textRow && (
        <Dialog
          open
          size="lg"
          onOpenChange={() => setTextRow(undefined)}
          title={fields.nameOf(textRow.path)}
          className="px-2"
        >
          <TextView value={textRow.value} label="Whole text" />
        </Dialog>
      )}
    </>
  );
}
