import type { IncomingMessage, ServerResponse } from "node:http";
import { formatBytes } from "@/lib/flow/limits";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { DECOMPRESSORS } from "./decompress";

export interface Exchange {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

/** For a body that is held in memory. */
const WHOLE_BODY_MS = 300_000;

export const tooLarge = (what: string, maxBytes: number) =>
  new ApiError(413, "TOO_LARGE", `${what} is larger than the limit of ${formatBytes(maxBytes)}.`);

export const cutOff = () =>
  new ApiError(400, "BAD_REQUEST", "The connection closed before the whole body had arrived.");

export const unknownEncoding = (name: string) =>
  new ApiError(
    415,
    "UNSUPPORTED_MEDIA_TYPE",
    `The Content-Encoding "${name}" is not supported. Use gzip, deflate or br.`,
  );

/** Hears how much has come, after each chunk. It may pause the request, and may refuse it at any later time. */
export type Watch = (bytes: number, refuse: (error: ApiError) => void) => void;

/** The bytes as they were sent. One that is announced as too large is refused before any of it is read. */
export async function readBytes({ incoming, outgoing }: Exchange, maxBytes: number, watch?: Watch): Promise<Buffer> {
  if (Number(incoming.headers["content-length"]) > maxBytes) throw tooLarge("The request body", maxBytes);
  if (incoming.headers.expect) outgoing.writeContinue();
  if (incoming.destroyed) throw cutOff();
  const tooSlow = setTimeout(() => incoming.destroy(cutOff()), WHOLE_BODY_MS).unref();
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    function refuse(error: ApiError) {
      chunks.length = 0;
      // Most callers read no answer until they have sent all, so the rest is read and dropped.
      incoming.off("data", add).resume();
      reject(error);
    }
    function add(chunk: Buffer) {
      if ((size += chunk.length) > maxBytes) return refuse(tooLarge("The request body", maxBytes));
      chunks.push(chunk);
      watch?.(size, refuse);
    }
    incoming.on("data", add);
    incoming.once("end", () => resolve(Buffer.concat(chunks.splice(0))));
    incoming.once("error", () => reject(cutOff()));
  }).finally(() => clearTimeout(tooSlow));
}

/** Undoes the request's `Content-Encoding`, and stops as soon as the result passes the limit. */
export async function inflate(bytes: Buffer, { headers }: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const encoding = headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding === "identity" || bytes.length === 0) return bytes;
  const inflater = DECOMPRESSORS.get(encoding);
  if (!inflater) throw unknownEncoding(encoding);
  try {
    return await inflater(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge("The request body, once decompressed,", maxBytes);
    throw new ApiError(400, "BAD_REQUEST", `The request body is not valid ${encoding} data: ${messageOf(error)}.`);
  }
}
