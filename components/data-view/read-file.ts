// What the data view makes of a file. Nothing in it can act: an image is only drawn, and a table is parsed in the preview's sandbox.
import { fromUint8Array } from "js-base64";
import { api } from "@/components/account/api";
import { isStored, type FileValue } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { MEGABYTE } from "@/lib/flow/limits";
import { isTextType, mediaTypeOf } from "@/lib/flow/media-type";
import { FORMAT_VERSION, type Flow } from "@/lib/flow/schema";
import { decodeText } from "@/lib/flow/text";
import { inlineBytes } from "@/lib/host/files";
import { wholeFile } from "@/lib/preview/files";

const MAX_SHOWN_BYTES = { image: 32 * MEGABYTE, table: 16 * MEGABYTE, text: 16 * MEGABYTE };

export type Shown = { image: string } | { rows: Json[] } | { text: string };

export const bytesOf = async (file: FileValue) =>
  isStored(file) ? wholeFile(file.id, api.files.read) : (inlineBytes(file) as Uint8Array<ArrayBuffer>);

function lookOf({ filename, contentType }: FileValue) {
  const { essence } = mediaTypeOf(contentType);
  if (/^image\/(png|jpeg|gif|webp|avif|bmp|svg\+xml)$/.test(essence)) return "image";
  if (/\.(csv|tsv|xlsx)$/i.test(filename ?? "") || /\/(csv|tab-separated-values)$|spreadsheetml\.sheet$/.test(essence))
    return "table";
  return (essence && isTextType(essence)) || /\.(txt|log|md|json|xml|ya?ml)$/i.test(filename ?? "")
    ? "text"
    : undefined;
}

export function canShow(file: FileValue): boolean {
  const look = lookOf(file);
  return look !== undefined && file.size <= MAX_SHOWN_BYTES[look];
}

const reader = lazy(async () => (await import("@/lib/preview")).createPreview(api.files.read));

/** The rows that a Read file step would give. */
async function rowsOf(file: FileValue, signal: AbortSignal): Promise<Json[]> {
  const flow: Flow = {
    runnel: FORMAT_VERSION,
    name: "",
    steps: [{ key: "read", kind: "read-file", config: {} }],
    edges: [],
  };
  const { output, error } = await (
    await reader()
  ).run({ flow, ctx: { input: file }, mode: "node", step: "read", signal });
  if (error) throw new Error(error.message);
  return Array.isArray(output) ? [...output] : [output];
}

export async function show(file: FileValue, signal: AbortSignal): Promise<Shown> {
  const look = lookOf(file);
  if (look === "table") return { rows: await rowsOf(file, signal) };
  const [bytes, { essence, charset }] = [await bytesOf(file), mediaTypeOf(file.contentType)];
  // Opened by itself, a data address has no origin. A blob's would have the editor's, where an SVG could run its scripts.
  if (look === "image") return { image: `data:${essence};base64,${fromUint8Array(bytes)}` };
  const text = decodeText(bytes, charset);
  if (text === undefined) throw new Error(`It is not ${charset ?? "UTF-8"} text.`);
  return { text };
}
