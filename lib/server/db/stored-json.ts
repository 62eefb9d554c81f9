import { createHash } from "node:crypto";
import { parseJson } from "@/lib/flow/json-text";

/** Text that this server wrote. It passed the limits that held then, which may since have been lowered. */
export const parseStored = <Value>(text: string): Value => parseJson(text, Infinity) as Value;

const SLICE_LENGTH = 16_384;

/** A long text goes in slices: to encode it whole takes fresh memory of three times its length, which costs more than the hash. */
export function hashOf(text: string): string {
  const hash = createHash("sha256");
  for (let start = 0, end; start < text.length; start = end) {
    end = start + SLICE_LENGTH;
    // A surrogate pair stays in one slice.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    hash.update(text.slice(start, end));
  }
  return hash.digest("base64url");
}
