import { fromUint8Array } from "js-base64";
import { z } from "zod";
import { isJsonObject, type Json } from "./json";
import { mediaTypeOf } from "./media-type";

/** Where a file's bytes are: in the value itself, or stored under an id. */
export type FileContent = { size: number } & ({ base64: string } | { id: string });
export type FileValue = { filename: string | null; contentType: string } & FileContent;
export type StoredFile = Extract<FileValue, { id: string }>;

export const BYTES_TYPE = "application/octet-stream";
const ID = /^file_[0-9a-f]{40}$/;

/** The same bytes have the same id on the server, in a replay and in the preview. `digest` is their SHA-256, in hex. */
export const fileIdOf = (digest: string): string => `file_${digest.slice(0, 40)}`;
export const isFileId = (value: unknown): value is string => typeof value === "string" && ID.test(value);

export const isFile = (value: unknown): value is FileValue =>
  isJsonObject(value) &&
  typeof value.contentType === "string" &&
  (typeof value.base64 === "string" || isFileId(value.id));

export const isStored = (file: FileValue): file is StoredFile => !("base64" in file);

export const fileSchema = z.custom<FileValue>(isFile, "Expected a file");

export const fileOf = (filename: string | null, contentType: string, content: FileContent): FileValue => ({
  filename,
  contentType: contentType || BYTES_TYPE,
  ...content,
});

/** Bytes as an inline file. */
export const fileValue = (filename: string | null, contentType: string, bytes: Uint8Array): FileValue =>
  fileOf(filename, contentType, { size: bytes.length, base64: fromUint8Array(bytes) });

/** Whoever sent the file chose its type, so only one that is well formed goes into a header. */
export function typeHeaderOf({ contentType }: FileValue): string {
  const { essence, charset = "" } = mediaTypeOf(contentType);
  return essence ? `${essence}${/^[\w-]+$/.test(charset) ? `; charset=${charset}` : ""}` : BYTES_TYPE;
}

/** The file, as a message names it. */
export const nameOfFile = ({ filename }: Pick<FileValue, "filename">): string =>
  filename ? `The file "${filename.slice(0, 100)}"` : "The file";

/** The ids of the stored files anywhere in a value. */
export function fileIdsIn(root: unknown): string[] {
  const ids = new Set<string>();
  function visit(value: Json | undefined): void {
    if (typeof value !== "object" || value === null) return void (isFileId(value) && ids.add(value));
    for (const inner of Array.isArray(value) ? value : Object.values<Json>(value)) visit(inner);
  }
  visit(root as Json);
  return [...ids];
}
