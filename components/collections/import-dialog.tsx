import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { api } from "@/components/account/api";
import { FormDialog } from "@/components/resources/form-dialog";
import { useRefresh } from "@/components/resources/kinds";
import { Field, formatCount, Input, LoadingState, Notice, plural, Table, Td, Th, toast, Tr } from "@/components/ui";
import type { JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import { cellOf, columnName, columnsOf } from "@/lib/formats/columns";
import { describeReading, separatorOf } from "@/lib/formats/job";
import type { Collection } from "@/lib/sdk";
import type { Mark } from "./decimal-mark";
import { toRecords } from "./import-rows";

const SETTINGS = {
  sheet: "Sheet",
  headerRow: "Header row",
  delimiter: "Separator",
  encoding: "Encoding",
  mark: "Decimal mark",
};
type Typed = Partial<Record<keyof typeof SETTINGS, string>>;

const MARKS = new Map<string, Mark>([
  [".", "."],
  ["point", "."],
  [",", ","],
  ["comma", ","],
]);

const SHOWN = { rows: 5, columns: 40 };

async function prepare(file: File, typed: Typed, collection: Collection, signal: AbortSignal) {
  const { sheet = "", headerRow = "", delimiter = "", encoding = "", mark = "" } = typed;
  const chosen = MARKS.get(mark.trim().toLowerCase());
  if (mark.trim() && !chosen) throw new Error("Decimal mark takes a point or a comma.");
  if (!/^\s*\d*\s*$/.test(headerRow)) throw new Error("Header row takes a number: from 1, or 0 for no header.");
  const { readInSandbox } = await import("@/lib/preview/formats");
  const settings = {
    sheet,
    encoding,
    delimiter: separatorOf(delimiter),
    headerRow: headerRow.trim() ? +headerRow : null,
  };
  const [reading, existing] = await Promise.all([
    readInSandbox(file, settings, signal),
    // Someone may be allowed to add records, and not to read them.
    api.records.list(collection.name, {}, { signal }).catch(() => ({ data: [] })),
  ]);
  const usual = reading.facts.some((fact) => /separated by (semicolons|tabs)/.test(fact)) ? undefined : ".";
  const { records, notes } = toRecords(reading.value, collection, existing.data, { chosen, usual });
  return { records, said: [describeReading(reading), ...(reading.warnings ?? []), ...notes].join(" ") };
}

function FirstRows({ records }: { records: JsonObject[] }) {
  const rows = records.slice(0, SHOWN.rows);
  const columns = columnsOf(rows).slice(0, SHOWN.columns);
  return (
    <div tabIndex={0} className="overflow-x-auto rounded-md border">
      <Table label="First rows">
        <thead>
          <tr>
            {columns.map((column) => (
              <Th key={column}>{columnName(column)}</Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <Tr key={at}>
              {columns.map((column) => (
                <Td key={column} className="max-w-56 truncate">
                  {jsonToText(cellOf(row, column) ?? "").slice(0, 200)}
                </Td>
              ))}
            </Tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}

export function ImportDialog({ collection, file, onClose }: { collection: Collection; file: File; onClose(): void }) {
  const { name, unique } = collection;
  const [typed, setTyped] = useState<Typed>({});
  const [added, setAdded] = useState(0);
  const closing = useRef(new AbortController());
  const refresh = useRefresh();
  const { data, error } = useQuery({
    queryKey: ["import", name, file.name, file.lastModified, typed],
    queryFn: ({ signal }) => prepare(file, typed, collection, signal),
    ...{ retry: false, gcTime: 0, staleTime: Infinity, structuralSharing: false },
  });

  /** With no unique fields each is a request of its own, so a second press goes on where the first stopped. */
  async function addEach(records: JsonObject[]) {
    for (const [at, record] of records.entries()) {
      if (at < added) continue;
      if (closing.current.signal.aborted) return `Stopped after ${plural(at, "record")}`;
      await api.records.create(name, record).catch((cause: unknown) => {
        throw new Error(`Added ${formatCount(at)} of ${plural(records.length, "record")}. ${messageOf(cause)}`);
      });
      setAdded(at + 1);
    }
    return `Added ${plural(records.length, "record")}`;
  }

  async function upsertAll(records: JsonObject[]) {
    const { created, updated } = await api.records.upsert(name, records);
    return `Added ${plural(created, "record")}, and updated ${formatCount(updated)}`;
  }

  async function store() {
    if (!data) throw new Error("The file is still being read.");
    toast.success(await (unique.length > 0 ? upsertAll : addEach)(data.records).finally(refresh));
  }

  return (
    <FormDialog
      title={`Import ${file.name}`}
      description={
        unique.length > 0
          ? `A row updates the record with the same ${unique.join(" and ")}, or adds one.`
          : "Each row becomes a new record. To update records from a file, give the collection a unique field."
      }
      size="lg"
      action={data ? `Import ${plural(data.records.length, "row")}` : "Import"}
      isChanged={false}
      onSubmit={store}
      onClose={() => (closing.current.abort(), onClose())}
    >
      <div className="flex min-w-0 flex-col gap-3">
        <div className="grid grid-cols-2 gap-2 sm:grid-cols-5">
          {Object.entries(SETTINGS).map(([setting, label]) => (
            <Field key={setting} label={label}>
              <Input
                placeholder="auto"
                disabled={added > 0}
                value={typed[setting as keyof Typed] ?? ""}
                onChange={({ target }) => setTyped({ ...typed, [setting]: target.value })}
              />
            </Field>
          ))}
        </div>
        {error && <Notice tone="danger">{error.message}</Notice>}
        {!error && !data && <LoadingState label="Reading the file" />}
        {data && (
          <p role="status" className="text-xs wrap-anywhere text-muted">
            {added > 0 ? `Added ${formatCount(added)} of ${formatCount(data.records.length)}…` : data.said}
          </p>
        )}
        {data && data.records.length > 0 && <FirstRows records={data.records} />}
      </div>
    </FormDialog>
  );
}
