import type { Transform } from "node:stream";
import { promisify } from "node:util";
import { brotliDecompress, createBrotliDecompress, createUnzip, inflateRaw, unzip } from "node:zlib";

type Decompress = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const [unwrap, inflate] = [promisify(unzip), promisify(inflateRaw)];
const isWrapped = ([first = 0]: Buffer) => (first & 0x0f) === 8 || first === 0x1f;

/** By `Content-Encoding`. Each rejects data that is damaged or cut off, and with a `RangeError` what grows too large. */
export const DECOMPRESSORS = new Map<string, Decompress>([
  ["gzip", unwrap],
  ["x-gzip", unwrap],
  // Microsoft's servers and clients leave out the wrapper that the standard asks for.
  ["deflate", (bytes, options) => (isWrapped(bytes) ? unwrap : inflate)(bytes, options)],
  ["br", promisify(brotliDecompress)],
]);

export const STREAM_DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
