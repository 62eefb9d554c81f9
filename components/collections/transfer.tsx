import { useMutation } from "@tanstack/react-query";
import { Download, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { api } from "@/components/account/api";
import { downloadRows } from "@/components/data-view/downloads";
import { Button, Menu, MenuItem, toastError } from "@/components/ui";
import type { WriteFormat } from "@/lib/formats/job";
import type { Collection, CollectionRecord, RecordFilter } from "@/lib/sdk";
import { MAX_LISTED_RECORDS } from "@/lib/sdk/collections";
import { ImportDialog } from "./import-dialog";

const FORMATS: [WriteFormat, string][] = [
  ["csv", "CSV"],
  ["xlsx", "Workbook (xlsx)"],
  ["json", "JSON"],
];

/** Downloads every record that the filter lets through, oldest first. */
export function ExportMenu({ collection: { name }, filter }: { collection: Collection; filter: RecordFilter }) {
  const { mutate, isPending } = useMutation({
    async mutationFn(format: WriteFormat) {
      const pages: CollectionRecord[][] = [];
      let cursor: string | undefined;
      do {
        const { data, nextCursor } = await api.records.list(name, { filter, cursor, limit: MAX_LISTED_RECORDS });
        pages.push(data);
        cursor = nextCursor ?? undefined;
      } while (cursor);
      await downloadRows(name, pages.flat(), format);
    },
    onError: (error) => toastError("Could not read the records", error),
  });
  const trigger = (
    <Button variant="ghost" icon={<Download />} loading={isPending}>
      Export
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {FORMATS.map(([format, label]) => (
        <MenuItem key={format} onSelect={() => mutate(format)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function ImportButton({ collection }: { collection: Collection }) {
  const picker = useRef<HTMLInputElement>(null);
  const [file, setFile] = useState<File>();
  return (
    <>
      <Button variant="ghost" icon={<Upload />} onClick={() => picker.current?.click()}>
        Import
      </Button>
      <input
        ref={picker}
        type="file"
        hidden
        accept=".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.json,.jsonl"
        onChange={({ target }) => {
          setFile(target.files?.[0]);
          // So that the same file can be chosen again.
          target.value = "";
        }}
      />
      {file && <ImportDialog {...{ collection, file }} onClose={() => setFile(undefined)} />}
    </>
  );
}
