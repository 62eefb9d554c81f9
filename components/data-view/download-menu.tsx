import { Download } from "lucide-react";
import { IconButton, Menu, MenuItem } from "@/components/ui";
import { formatPath, valueAt, type Json, type Path } from "@/lib/flow/json";
import { asFile } from "@/lib/host/files";
import { fileNameOf } from "./values";
import { downloadFile, downloadJson, downloadRows, downloadText } from "./downloads";

/** `list` is where in `value` the rows for a CSV file are. */
export function DownloadMenu({ name, value, list }: { name: string; value: Json; list?: Path }) {
  const file = asFile(value);
  return (
    <Menu trigger={<IconButton size="sm" label="Download" icon={<Download />} />}>
      {file && <MenuItem onSelect={() => downloadFile(file)}>Download {fileNameOf(file)}</MenuItem>}
      <MenuItem onSelect={() => downloadJson(name, value)}>Download as JSON</MenuItem>
      {typeof value === "string" && <MenuItem onSelect={() => downloadText(name, value)}>Download as text</MenuItem>}
      {list && (
        <>
          <MenuItem onSelect={() => downloadRows(name, valueAt(value, list) ?? [], "csv")}>
            Download {formatPath(list)} as CSV
          </MenuItem>
          <MenuItem onSelect={() => downloadRows(name, valueAt(value, list) ?? [], "xlsx")}>
            Download {formatPath(list)} as a workbook
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
