import { download, toastError } from "@/components/ui";
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { toCsv } from "./tables";
import { fileNameOf, type FileValue } from "./values";

export const downloadJson = (name: string, value: Json) =>
  download(`${name}.json`, `${stringifyJson(value, 2)}\n`, "application/json");

export const downloadText = (name: string, text: string) => download(`${name}.txt`, text, "text/plain");

export const downloadCsv = (name: string, rows: readonly Json[]) =>
  toCsv(rows).then(
    (csv) => download(`${name}.csv`, csv, "text/csv"),
    (error) => toastError("Could not make the CSV file", error),
  );

export function downloadFile(file: FileValue) {
  try {
    const text = atob(file.base64);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    // Never its own type: a page or an SVG opened from its blob address would run in the editor's origin.
    download(fileNameOf(file), bytes, "application/octet-stream");
  } catch {
    toastError(`Could not download ${fileNameOf(file)}`, "Its base64 field is not valid Base64.");
  }
}
