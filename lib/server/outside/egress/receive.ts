import type { Dispatcher, Headers } from "undici";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { DECOMPRESSORS } from "../../base/http/decompress";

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

/** The whole body, decompressed. The limit holds before and after that, so a small body cannot fill the memory. */
export async function receive(
  { statusCode, headers, body }: Dispatcher.ResponseData,
  method: string,
  url: URL,
  maxBytes: number,
): Promise<Buffer> {
  const tooLarge = () =>
    stepError("size", `The response from ${url.host} is larger than the limit of ${formatBytes(maxBytes)}.`);
  const failed = (cause: string) => stepError("network", `The request to ${url.host} failed: ${cause}.`);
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

  const layers = namesIn(String(headers["content-encoding"] ?? "")).filter(
    (name) => DECOMPRESSORS.has(name) || UNREADABLE.test(name),
  );
  if (layers.length > MAX_LAYERS) throw failed(`its response is compressed more than ${MAX_LAYERS} times over`);
  for (const name of layers.reverse()) {
    const decompress = DECOMPRESSORS.get(name);
    if (!decompress) throw failed(`its response is compressed with ${name}, where only gzip, deflate and br are read`);
    bytes = await decompress(bytes, { maxOutputLength: maxBytes }).catch((error: unknown) => {
      throw error instanceof RangeError ? tooLarge() : failed("its compressed response is damaged or cut off");
    });
  }
  return bytes;
}
