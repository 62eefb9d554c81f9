import { ArrowDown, ArrowUp, KeyRound } from "lucide-react";
import { clip, colourOf, previewOf } from "@/components/data-view/values";
import { Checkbox, cn, RelativeTime, RowButton, Table, Td, Th, Tr } from "@/components/ui";
import { valueAt, type Json } from "@/lib/flow/json";
import type { CollectionRecord } from "@/lib/sdk";

const COLUMN_REM = 9;
const FIXED_REM = 18;

interface RecordTableProps {
  records: readonly CollectionRecord[];
  columns: readonly string[];
  unique: readonly string[];
  /** A field's name, with `-` before it for descending order. */
  sort: string;
  onSort(sort: string): void;
  /** Absent when the person can do nothing with a selection. */
  selected?: ReadonlySet<string>;
  onSelect(ids: string[], isSelected: boolean): void;
  onOpen(record: CollectionRecord): void;
}

function Cell({ value }: { value: Json | undefined }) {
  if (value === undefined) return null;
  if (typeof value === "string") return clip(value, 200);
  return <span className={cn("font-mono text-xs", colourOf(value))}>{previewOf(value)}</span>;
}

export function RecordTable({ records, columns, unique, sort, onSort, selected, onSelect, onOpen }: RecordTableProps) {
  function heading(field: string, label = field, className?: string) {
    const order = sort === field ? "ascending" : sort === `-${field}` ? "descending" : undefined;
    return (
      <Th key={field} aria-sort={order} className={className}>
        <button
          type="button"
          onClick={() => onSort(order === "ascending" ? `-${field}` : field)}
          className={cn("flex h-7 w-full items-center gap-1 rounded focus-inset hover:text-fg", order && "text-fg")}
        >
          {unique.includes(field) && <KeyRound role="img" aria-label="Unique:" className="size-3!" />}
          <span className="truncate">{label || '""'}</span>
          {order && (order === "ascending" ? <ArrowUp className="size-3!" /> : <ArrowDown className="size-3!" />)}
        </button>
      </Th>
    );
  }

  const ids = records.map(({ id }) => id);
  return (
    <Table isGrid label="Records" style={{ minWidth: `${FIXED_REM + columns.length * COLUMN_REM}rem` }}>
      <thead>
        <tr>
          {selected && (
            <Th className="w-10 pr-0">
              <Checkbox
                label="Select all on this page"
                checked={ids.every((id) => selected.has(id))}
                onChange={(isSelected) => onSelect(ids, isSelected)}
              />
            </Th>
          )}
          {columns.map((field) => heading(field))}
          {heading("createdAt", "Created", "w-32")}
          <Th className="w-28">ID</Th>
        </tr>
      </thead>
      <tbody>
        {records.map((record, at) => (
          <Tr key={record.id} className={cn(selected?.has(record.id) && "bg-accent-soft/50")}>
            {selected && (
              <Td className="h-9 pr-0 *:relative *:z-1 *:after:absolute *:after:-inset-2.5">
                <Checkbox
                  label={`Select row ${at + 1}`}
                  checked={selected.has(record.id)}
                  onChange={(isSelected) => onSelect([record.id], isSelected)}
                />
              </Td>
            )}
            {columns.map((field) => (
              <Td key={field} className="h-9">
                <Cell value={valueAt(record, [field])} />
              </Td>
            ))}
            <Td className="h-9 text-xs text-faint">
              <RelativeTime at={record.createdAt} />
            </Td>
            <Td className="h-9 font-mono text-xs text-faint">
              <RowButton
                aria-label={`Open row ${at + 1}, ${record.id.slice(-8)}`}
                onClick={() => onOpen(record)}
                onKeyDown={({ key }) => key === "x" && selected && onSelect([record.id], !selected.has(record.id))}
              >
                …{record.id.slice(-8)}
              </RowButton>
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
