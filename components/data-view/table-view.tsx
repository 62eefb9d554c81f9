import { ChevronLeft, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { cn, formatCount, IconButton } from "@/components/ui";
import { valueAt, type Json, type Path } from "@/lib/flow/json";
import { cellOf, columnName, columnsOf, type Column } from "@/lib/formats/columns";
import { Highlight } from "./highlight";
import type { Branches } from "./search";
import { rowsOf } from "./tables";
import type { ViewProps } from "./tree-view";
import { useRows } from "./use-rows";
import { clip, colourOf, previewOf, type Container } from "./values";

const ROW_HEIGHT = 24;
const MEASURED_ROWS = 50;
const PAGE_COLUMNS = 100;
const CELL = "truncate border-r border-b px-2 leading-[23px]";

const cellText = (value: Json | undefined) =>
  value === undefined ? "" : typeof value === "string" ? clip(value, 200) : previewOf(value, 80);

/** In characters: wide enough for rows from all along the table, since numbers often grow towards its end. */
function widthOf(column: Column, rows: Json[]): number {
  const lengths = Array.from({ length: MEASURED_ROWS }, (_, at) => {
    const row = rows[Math.round((at / (MEASURED_ROWS - 1)) * (rows.length - 1))];
    return cellText(cellOf(row as Json, column)).length;
  });
  return Math.min(40, Math.max(4, columnName(column).length, ...lengths)) + 3;
}

/** `at` is where in `value` the table is. */
export function TableView({ value, at, label, query, matches, fields }: ViewProps & { at: Path }) {
  const table = valueAt(value, at) as Container;
  const rows = useMemo(() => rowsOf(table), [table]);
  const all = useMemo(() => columnsOf(rows), [rows]);
  const [wanted, setFirst] = useState(0);
  const first = wanted < all.length ? wanted : 0;
  const { columns, template } = useMemo(() => {
    const columns = all.slice(first, first + PAGE_COLUMNS);
    const widths = [String(rows.length).length + 3, ...columns.map((column) => widthOf(column, rows))];
    return { columns, template: { gridTemplateColumns: widths.map((width) => `${width}ch`).join(" ") } };
  }, [rows, all, first]);
  const matching = Array.isArray(table) ? matchingRows(matches, at) : undefined;
  const count = matching?.length ?? rows.length;
  const { scroller, indexes, padding } = useRows(count, ROW_HEIGHT);
  const pathOf = (row: number, column: Column): Path => [
    ...at,
    ...(Array.isArray(table) ? [row] : []),
    ...(column === null ? [] : [column]),
  ];

  return (
    <div className="flex h-full flex-col">
      <div
        ref={scroller}
        role="table"
        aria-label={label}
        aria-rowcount={count + 1}
        tabIndex={0}
        className="min-h-0 flex-1 overflow-auto border-t font-mono text-xs focus-inset"
      >
        <div role="row" aria-rowindex={1} style={template} className="sticky top-0 grid w-max bg-sunken text-type-key">
          <div role="columnheader" className={cn(CELL, "text-right text-faint")}>
            #
          </div>
          {columns.map((column, place) => (
            <div
              key={place}
              role="columnheader"
              title={columnName(column)}
              {...fields.dragProps(pathOf(0, column))}
              className={cn(CELL, "font-medium")}
            >
              <Highlight text={columnName(column)} query={query} />
            </div>
          ))}
        </div>
        <div role="rowgroup" style={padding}>
          {indexes.map((index) => {
            const row = matching?.[index] ?? index;
            return (
              <div
                key={row}
                role="row"
                aria-rowindex={index + 2}
                style={template}
                className="grid w-max hover:bg-hover"
              >
                <div role="rowheader" className={cn(CELL, "text-right text-faint")}>
                  {row}
                </div>
                {columns.map((column, place) => {
                  const cell = cellOf(rows[row] as Json, column);
                  const text = cellText(cell);
                  return (
                    <div
                      key={place}
                      role="cell"
                      title={text}
                      {...(cell !== undefined && fields.dragProps(pathOf(row, column)))}
                      className={cn(CELL, colourOf(cell ?? null), /number|bigint/.test(typeof cell) && "text-right")}
                    >
                      <Highlight text={text} query={query} />
                    </div>
                  );
                })}
              </div>
            );
          })}
        </div>
      </div>
      {all.length > PAGE_COLUMNS && <ColumnPager first={first} count={all.length} onChange={setFirst} />}
    </div>
  );
}

function ColumnPager({ first, count, onChange }: { first: number; count: number; onChange(first: number): void }) {
  const end = Math.min(first + PAGE_COLUMNS, count);
  return (
    <div className="flex h-7 shrink-0 items-center border-t pr-1 pl-2 text-2xs text-faint">
      <span role="status" className="mr-auto truncate tabular-nums">
        Columns {formatCount(first + 1)}–{formatCount(end)} of {formatCount(count)}
      </span>
      <IconButton
        size="sm"
        label="Earlier columns"
        icon={<ChevronLeft />}
        disabled={first === 0}
        onClick={() => onChange(first - PAGE_COLUMNS)}
      />
      <IconButton
        size="sm"
        label="Later columns"
        icon={<ChevronRight />}
        disabled={end === count}
        onClick={() => onChange(end)}
      />
    </div>
  );
}

/** `undefined` when every row is shown: there is no search, or it matched a name above the table. */
function matchingRows(branches: Branches | undefined, at: Path): number[] | undefined {
  for (const key of at) {
    if (!branches) break;
    const below: Branches | undefined = branches.get(key);
    if (!below) return [];
    branches = below.size > 0 ? below : undefined;
  }
  return branches && ([...branches.keys()] as number[]);
}
