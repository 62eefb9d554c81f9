import { api } from "@/components/account/api";
import { download, toastError } from "@/components/ui";
import { BYTES_TYPE, isStored, type FileValue } from "@/lib/flow/file";
import { MAX_PLAYED_BYTES } from "@/lib/host/played-files";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { bytesOf } from "./read-file";
import { fileNameOf } from "./values";
import { WRITTEN_TYPES, type WriteFormat } from "@/lib/formats/job";

export const downloadJson = (name: string, value: Json) =>
  download(`${name}.json`, `${stringifyJson(value, 2)}\n`, "application/json");

export const downloadText = (name: string, text: string) => download(`${name}.txt`, text, "text/plain");

export async function downloadRows(name: string, rows: Json, format: WriteFormat) {
  try {
    const { writeInSandbox } = await import("@/lib/preview/formats");
    download(`${name}.${format}`, await writeInSandbox(rows, format), WRITTEN_TYPES[format]);
  } catch (error) {
    toastError(`Could not make ${name}.${format}`, error);
  }
}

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
