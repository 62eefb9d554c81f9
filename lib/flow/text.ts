// The one way from bytes to text. The engines' own decoders differ: some read windows-1252 as Latin-1, which loses €.
import { getBOMEncoding, isomorphicEncode, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

const NOT_ASCII = /[^\0-\x7f]/;

/**
 * Reads bytes as the Encoding Standard does: a byte-order mark outranks `charset`, and a label that names no encoding
 * counts for nothing. Gives `undefined` when they are not valid text, and never replaces one.
 */
export function decodeText(bytes: Uint8Array, charset = "utf-8", { keepMark = false } = {}): string | undefined {
  const encoding = getBOMEncoding(bytes) ?? normalizeEncoding(charset) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: keepMark }).decode(bytes);
  } catch {
    return undefined;
  }
}

export const isEncoding = (label: string): boolean => normalizeEncoding(label) !== null;

/** Text that another program read from a file, as it is when Runnel reads that file. */
export const reread = (text: string): string =>
  NOT_ASCII.test(text) ? (decodeText(new TextEncoder().encode(text)) ?? text) : text;

/** A header's value holds one character for each byte. Most senders mean UTF-8 by them. */
export const headerText = (value: string): string =>
  (NOT_ASCII.test(value) ? decodeText(isomorphicEncode(value)) : undefined) ?? value;
