// How steps, scripts and performers get at a file's bytes. None of it is recorded: an id stands for its content.
import { toUint8Array } from "js-base64";
import {
  fileOf,
  isFileId,
  isStored,
  nameOfFile,
  type FileContent,
  type FileValue,
  type StoredFile,
} from "@/lib/flow/file";
import { SAMPLE_FILE } from "@/lib/flow/form-sample";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";

/** Takes a new file's bytes, one piece after another. Either `finish` or `abandon` must follow. */
export interface FileWriter {
  add(bytes: Uint8Array): Promise<void>;
  finish(): Promise<FileContent>;
  /** Never rejects. */
  abandon(): Promise<void>;
}

/** The stored files of one run. One that the run was not given is refused. */
export interface Files {
  sizeOf(file: StoredFile): Promise<number>;
  /** The range lies within the file. */
  read(file: StoredFile, start: number, end: number): Promise<Uint8Array>;
  create(): FileWriter;
}

export const PIECE_BYTES = MEGABYTE;

export const notGiven = (file: FileValue) =>
  stepError(
    "config",
    `${nameOfFile(file)} was not given to this run. An id opens a file only in the run that received or made it, and in the flows that this calls.`,
  );

export const isBase64 = (text: unknown): text is string => typeof text === "string" && /^[\w+/\s-]*[=\s]*$/.test(text);

/** Also takes a file as the `n8n` style holds it, under an item's `binary`. */
export function asFile(value: Json | undefined): FileValue | undefined {
  if (!isJsonObject(value)) return undefined;
  const { filename = value.fileName, contentType = value.mimeType, base64 = value.mimeType && value.data, id } = value;
  if (typeof contentType !== "string" && (typeof base64 !== "string" || typeof filename !== "string")) return undefined;
  const content = typeof base64 === "string" && (base64 || !isFileId(id)) ? { base64 } : isFileId(id) && { id };
  if (!content) return undefined;
  const size = [value.size, value.bytes].find((one) => typeof one === "number") ?? 0;
  return fileOf(typeof filename === "string" ? filename : null, String(contentType ?? ""), { size, ...content });
}

function whatItIs(value: Json | undefined): string {
  if (value === null || value === undefined) return "it is empty";
  if (typeof value !== "object") return typeof value === "string" ? "it is text" : `it is ${value}`;
  const [name] = Object.entries<Json>(value).find(([, inner]) => asFile(inner)) ?? [];
  if (Array.isArray(value)) return name ? "it is a list of them. Pick one, or use a Loop" : "it is a list";
  return name ? `it has one in its field "${name}"` : "it is an object with no base64 or id";
}

/** `what` begins the error, as in "The attachment". */
export function requireFile(value: Json | undefined, what: string): FileValue {
  const file = asFile(value);
  if (file) return file;
  throw stepError("config", `${what} must be a file, and ${whatItIs(value)}.`);
}

export const inlineBytes = cached((file: Exclude<FileValue, StoredFile>) => {
  try {
    if (isBase64(file.base64)) return toUint8Array(file.base64);
  } catch {
    // It is cut off, which is the same fault.
  }
  throw stepError("config", `${nameOfFile(file)} has a base64 field that is not valid Base64.`);
});

/** A form's made-up file is at hand in every host, so an exported flow's sample opens with no server. */
const bytesAtHand = (file: FileValue) =>
  !isStored(file) ? inlineBytes(file) : file.id === SAMPLE_FILE.id ? SAMPLE_FILE.bytes : undefined;

/** A file's own `size` is only what someone wrote there. */
export const sizeOf = async (files: Files, file: FileValue): Promise<number> =>
  bytesAtHand(file)?.length ?? files.sizeOf(file as StoredFile);

export const readRange = async (files: Files, file: FileValue, start: number, end: number): Promise<Uint8Array> =>
  bytesAtHand(file)?.subarray(start, end) ?? files.read(file as StoredFile, start, end);

export async function* streamFile(files: Files, file: FileValue): AsyncGenerator<Uint8Array> {
  const size = await sizeOf(files, file);
  for (let at = 0; at < size; at += PIECE_BYTES)
    yield await readRange(files, file, at, Math.min(at + PIECE_BYTES, size));
}

export async function readFile(files: Files, file: FileValue, maxBytes: number): Promise<Uint8Array> {
  const size = await sizeOf(files, file);
  if (size <= maxBytes) return readRange(files, file, 0, size);
  throw stepError(
    "size",
    `${nameOfFile(file)} has ${formatBytes(size)}, and the limit here is ${formatBytes(maxBytes)}.`,
  );
}

export async function writePieces(
  writer: FileWriter,
  pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<FileContent> {
  try {
    for await (const piece of pieces) await writer.add(piece);
    return await writer.finish();
  } catch (error) {
    await writer.abandon();
    throw error;
  }
}

export const writeFile = async (files: Files, filename: string | null, contentType: string, bytes: Uint8Array) =>
  fileOf(filename, contentType, await writePieces(files.create(), [bytes]));

/** Gathers a file in memory. */
export function memoryWriter(
  maxBytes: number,
  tooLarge: () => Error,
  keep: (bytes: Uint8Array<ArrayBuffer>) => FileContent,
): FileWriter {
  const pieces: Uint8Array[] = [];
  let size = 0;
  return {
    async add(bytes) {
      if ((size += bytes.length) > maxBytes) throw tooLarge();
      pieces.push(bytes);
    },
    async finish() {
      const whole = new Uint8Array(size);
      pieces.splice(0).reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
      return keep(whole);
    },
    abandon: async () => void pieces.splice(0),
  };
}
