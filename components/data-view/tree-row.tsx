import { Braces, ChevronRight, Copy, Download, Eye, History, Maximize2, TextCursorInput } from "lucide-react";
import type { ReactNode } from "react";
import { cn, formatCount, plural } from "@/components/ui";
import type { Path } from "@/lib/flow/json";
import { asFile } from "@/lib/host/files";
import { downloadFile } from "./downloads";
import type { FieldActions } from "./fields";
import { Highlight } from "./highlight";
import { canShow } from "./read-file";
import type { TreeRow } from "./tree-rows";
import { clip, colourOf, isContainer, previewOf, sizeOf } from "./values";

export interface RowCommand {
  label: string;
  icon: ReactNode;
  /** The key that runs it on the current row. */
  shortcut: string;
  run(): void;
}

/** One list serves the row's buttons, its menu and its keys. */
export function commandsFor(
  { path, value, more }: TreeRow,
  fields: FieldActions,
  showWhole: () => void,
  showFile: () => void,
): RowCommand[] {
  if (more) return [];
  const { pick, trace } = fields;
  const mayBeCut = isContainer(value) ? sizeOf(value) > 0 : String(value).length > 8;
  const file = asFile(value);
  return [
    pick && { label: "Insert", icon: <TextCursorInput />, shortcut: "Enter", run: () => pick(path) },
    trace && { label: "Where did this come from", icon: <History />, shortcut: "W", run: () => trace(path) },
    mayBeCut && { label: "Show the whole value", icon: <Maximize2 />, shortcut: "V", run: showWhole },
    file && canShow(file) && { label: "View the file", icon: <Eye />, shortcut: "F", run: showFile },
    file && {
      label: "Download the file",
      icon: <Download />,
      shortcut: "D",
      run: () => downloadFile(file),
    },
    { label: "Copy path", icon: <Braces />, shortcut: "P", run: () => fields.copyPath(path) },
    { label: "Copy value", icon: <Copy />, shortcut: "C", run: () => fields.copyValue(value) },
  ].filter((command) => !!command);
}

/** What the tree cannot tell from a value's JSON. */
export interface FieldNote {
  /** The value in other words. */
  text?: string;
  /** Whether the JSON at a path within the field is a text that stands for something else, such as `undefined`. */
  isStandIn?(path: Path): boolean;
  /** Items may be left out, so counting those that are here would mislead. */
  isCut?: boolean;
  /** For the end of the row. */
  label?: string;
}

export function RowContent({ row, query, note }: { row: TreeRow; query: string; note: FieldNote }) {
  const { path, value, isOpen, more } = row;
  if (more) return <span className="ml-4 font-sans text-accent">Show more ({formatCount(more.left)} left)</span>;
  const key = path.at(-1);
  const count = Array.isArray(value) && value.length > 0 && !note.isCut && `${plural(value.length, "item")} `;
  return (
    <>
      <span className="w-4 shrink-0 text-faint">
        {isOpen !== undefined && <ChevronRight className={cn("size-3", isOpen && "rotate-90")} />}
      </span>
      <span className={cn("max-w-[70%] shrink-0 truncate", typeof key === "number" ? "text-faint" : "text-type-key")}>
        <Highlight text={clip(String(key), 200) || '""'} query={typeof key === "string" ? query : ""} />
      </span>
      <span className="whitespace-pre text-faint">
        {(!isOpen || (count && typeof key === "number")) && ":"} {count}
      </span>
      {!isOpen && (
        <span
          className={cn("overflow-hidden text-ellipsis whitespace-pre", colourOf(note.isStandIn?.([]) ? null : value))}
        >
          <Highlight
            text={note.text ?? previewOf(value, isContainer(value) ? 120 : 400, note.isStandIn)}
            query={query}
          />
        </span>
      )}
      {note.label && (
        <span className="ml-auto max-w-1/2 shrink-0 truncate pl-2 text-2xs font-medium text-accent">{note.label}</span>
      )}
    </>
  );
}

export function RowButtons({ commands }: { commands: RowCommand[] }) {
  return (
    <span className="absolute right-1 hidden rounded border bg-raised group-hover:flex">
      {commands.map(({ label, icon, shortcut, run }) => (
        <button
          key={label}
          type="button"
          tabIndex={-1}
          aria-label={label}
          title={`${label} (${shortcut})`}
          onClick={(event) => {
            event.stopPropagation();
            run();
          }}
          className="grid h-4.5 w-5.5 place-items-center text-faint hover:text-fg [&>svg]:size-3"
        >
          {icon}
        </button>
      ))}
    </span>
  );
}
