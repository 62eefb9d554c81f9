import { Download } from "lucide-react";
import { IconButton, Menu, MenuItem } from "@/components/ui";
import { formatPath, valueAt, type Json, type Path } from "@/lib/flow/json";
import { asFile } from "@/lib/host/files";
import { downloadCsv, downloadFile, downloadJson, downloadText } from "./downloads";
import { fileNameOf } from "./values";

/** `list` is where in `value` the rows for a CSV file are. */
export function DownloadMenu({ name, value, list }: { name: string; value: Json; list?: Path }) {
  const file = asFile(value);
  return (
    <Menu trigger={<IconButton size="sm" label="Download" icon={<Download />} />}>
      {file && <MenuItem onSelect={() => downloadFile(file)}>Download {fileNameOf(file)}</MenuItem>}
      <MenuItem onSelect={() => downloadJson(name, value)}>Download as JSON</MenuItem>
      {typeof value === "string" && <MenuItem onSelect={() => downloadText(name, value)}>Download as text</MenuItem>}
      {list && (
        <MenuItem onSelect={() => downloadCsv(name, valueAt(value, list) as Json[])}>
          Download {formatPath(list)} as CSV
        </MenuItem>
      )}
    </Menu>
  );
}
