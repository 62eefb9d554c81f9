import { api } from "@/components/account/api";
import { download, toastError } from "@/components/ui";
import { BYTES_TYPE, isStored, type FileValue } from "@/lib/flow/file";
import { MAX_PLAYED_BYTES } from "@/lib/host/played-files";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { bytesOf } from "./read-file";
import { toCsv } from "./tables";
import { fileNameOf } from "./values";

export const downloadJson = (name: string, value: Json) =>
  download(`${name}.json`, `${stringifyJson(value, 2)}\n`, "application/json");

export const downloadText = (name: string, text: string) => download(`${name}.txt`, text, "text/plain");

export const downloadCsv = (name: string, rows: readonly Json[]) =>
  toCsv(rows).then(
    (csv) => download(`${name}.csv`, csv, "text/csv"),
    (error) => toastError("Could not make the CSV file", error),
  );

export async function downloadFile(file: FileValue): Promise<void> {
  try {
    // Never its own type: a page or an SVG opened from its blob address would run in the editor's origin.
    if (!isStored(file) || file.size <= MAX_PLAYED_BYTES)
      return download(fileNameOf(file), await bytesOf(file), BYTES_TYPE);
    const query = new URLSearchParams({ filename: fileNameOf(file), project: (await api.info()).actor.projectId });
    Object.assign(document.createElement("a"), { href: `/api/v1/files/${file.id}?${query}`, download: "" }).click();
  } catch (error) {
    toastError(`Could not download ${fileNameOf(file)}`, error);
  }
}
