import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";
import { mediaTypeOf } from "./media-type";
import { stepError } from "./step-error";

const MULTI_BYTE = /^(big5|euc-|gb|iso-2022-jp|shift_jis)/;

/** A body as the bytes that its Content-Type promises, or `undefined` when those are UTF-8. */
export function encodeAsLabelled(text: string, contentType: string | undefined): Uint8Array | undefined {
  const { charset = "utf-8" } = mediaTypeOf(contentType);
  const encoding = normalizeEncoding(charset) ?? "utf-8";
  if (encoding === "utf-8") return undefined;
  try {
    if (encoding === "utf-16be") return utf16fromString(text, "uint8-be");
    // Plain "utf-16" leaves it to a byte-order mark to say which byte comes first.
    if (encoding === "utf-16le") return utf16fromString(/le$/i.test(charset) ? text : `\uFEFF${text}`, "uint8-le");
    return (MULTI_BYTE.test(encoding) ? createMultibyteEncoder : createSinglebyteEncoder)(encoding)(text);
  } catch {
    throw stepError("config", `The body holds a character that ${charset} lacks. Name utf-8 in its Content-Type.`);
  }
}
