import { pipeline, type Readable } from "node:stream";
import type { Dispatcher, Headers } from "undici";
import type { FileContent } from "@/lib/flow/file";
import { isSentAsFile } from "@/lib/flow/file-name";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { writePieces, type FileWriter } from "@/lib/host/files";
import { DECOMPRESSORS, STREAM_DECOMPRESSORS } from "../../base/http/decompress";

/** Other names, such as `utf-8` or `aws-chunked`, are put there by mistake and stand for no compression. */
const UNREADABLE = /^(zstd|dcb|dcz|(x-)?(compress|bzip2|xz|lzma|lz4|snappy))$/;
const MAX_LAYERS = 3;

const namesIn = (header: string) => header.toLowerCase().split(/\s*,\s*/);

/** A request copied from a browser offers compressions that could not be undone here. */
export function acceptedEncodings(headers: Headers): string {
  // A range of compressed data cannot be read by itself.
  const offered = headers.get("accept-encoding") ?? (headers.has("range") ? "" : "gzip, deflate, br");
  const readable = namesIn(offered).filter((name) => DECOMPRESSORS.has(name.replace(/\s*;.*/, "")));
  return readable.join(", ") || "identity";
}

/** Ends a body that nobody will read, and that may never end by itself. */
export const discard = (body: Dispatcher.ResponseData["body"]): void => void body.on("error", () => {}).destroy();

const failure = (url: URL, cause: string) => stepError("network", `The request to ${url.host} failed: ${cause}.`);
const DAMAGED = "its compressed response is damaged or cut off";

/** What undoes the answer's compressions, from the outside in. */
function layersOf<Undo>(headers: Dispatcher.ResponseData["headers"], url: URL, known: Map<string, Undo>): Undo[] {
  const names = namesIn(String(headers["content-encoding"] ?? "")).filter(
    (name) => known.has(name) || UNREADABLE.test(name),
  );
  if (names.length > MAX_LAYERS) throw failure(url, `its response is compressed more than ${MAX_LAYERS} times over`);
  return names.reverse().map((name) => {
    const undo = known.get(name);
    if (undo) return undo;
    throw failure(url, `its response is compressed with ${name}, where only gzip, deflate and br are read`);
  });
}

/** A refusal is read as text, whatever it is labelled as. */
export const isFileAnswer = ({ statusCode, headers }: Dispatcher.ResponseData, method: string): boolean =>
  method !== "HEAD" &&
  statusCode < 300 &&
  ![204, 205].includes(statusCode) &&
  headers["content-length"] !== "0" &&
  isSentAsFile(headers["content-type"]?.toString(), headers["content-disposition"]?.toString());

/** Stores the body, decompressed, as it arrives. The writer keeps the limit. */
export async function receiveFile(
  { headers, body }: Dispatcher.ResponseData,
  url: URL,
  writer: FileWriter,
): Promise<FileContent> {
  try {
    let pieces: Readable = body;
    for (const create of layersOf(headers, url, STREAM_DECOMPRESSORS)) pieces = pipeline(pieces, create(), () => {});
    return await writePieces(writer, pieces);
  } catch (error) {
    discard(body);
    throw /^(Z_|ERR__?ERROR_)/.test(String((error as NodeJS.ErrnoException).code)) ? failure(url, DAMAGED) : error;
  }
}

/** The whole body, decompressed. The limit holds before and after that, so a small body cannot fill the memory. */
export async function receive(
  { statusCode, headers, body }: Dispatcher.ResponseData,
  method: string,
  url: URL,
  maxBytes: number,
): Promise<Buffer> {
  const tooLarge = () =>
    stepError("size", `The response from ${url.host} is larger than the limit of ${formatBytes(maxBytes)}.`);
  if (method !== "HEAD" && statusCode !== 304 && Number(headers["content-length"]) > maxBytes) {
    discard(body);
    throw tooLarge();
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  let bytes: Buffer = Buffer.concat(chunks);
  if (size === 0) return bytes;

  for (const decompress of layersOf(headers, url, DECOMPRESSORS)) {
    bytes = await decompress(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
      throw error instanceof RangeError ? tooLarge() : failure(url, DAMAGED);
    });
  }
  return bytes;
}
