import { pipeline, type Readable } from "node:stream";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { SMALL_BYTES } from "../room";
import { STREAM_DECOMPRESSORS } from "./decompress";
import { cutOff, tooLarge, unknownEncoding, type Exchange } from "./read-body";

/** A body must grow by `SMALL_BYTES` in this time. */
const STALL_MS = 30_000;

/** The bytes as they were sent. What its reader leaves is read and dropped, as most callers hear no answer before they have sent all. */
export async function* sentPieces({ incoming, outgoing }: Exchange, maxBytes: number): AsyncGenerator<Buffer> {
  if (Number(incoming.headers["content-length"]) > maxBytes) throw tooLarge("The request body", maxBytes);
  if (incoming.headers.expect) outgoing.writeContinue();
  const stalled = setTimeout(() => incoming.destroy(), STALL_MS);
  let [size, due] = [0, SMALL_BYTES];
  try {
    for await (const piece of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((size += piece.length) > maxBytes) break;
      yield piece;
      if (size < due) continue;
      due = size + SMALL_BYTES;
      stalled.refresh();
    }
  } catch {
    throw cutOff();
  } finally {
    clearTimeout(stalled);
    incoming.resume();
  }
  if (size > maxBytes) throw tooLarge("The request body", maxBytes);
}

/** Undoes the request's `Content-Encoding` as the pieces come. The limit holds after that too. */
export async function* inflatedPieces(
  sent: AsyncIterable<Buffer> | Buffer[],
  { incoming }: Exchange,
  maxBytes: number,
): AsyncGenerator<Buffer> {
  const encoding = incoming.headers["content-encoding"]?.toLowerCase() || "identity";
  if (encoding === "identity") return yield* sent;
  const inflater = STREAM_DECOMPRESSORS.get(encoding)?.();
  if (!inflater) throw unknownEncoding(encoding);
  let size = 0;
  try {
    for await (const piece of pipeline(sent as Readable, inflater, () => {}) as AsyncIterable<Buffer>) {
      if ((size += piece.length) > maxBytes) throw tooLarge("The request body, once decompressed,", maxBytes);
      yield piece;
    }
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError(400, "BAD_REQUEST", `The request body is not valid ${encoding} data: ${messageOf(error)}.`);
  }
}
