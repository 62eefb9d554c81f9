import { z } from "zod";
import { decodeText } from "@/lib/flow/text";
import type { WireBody } from "@/lib/script/network";

/** Gives text, or bytes. */
export const wireBodySchema = z.union([
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ base64: z.string() }).transform(({ base64 }) => Buffer.from(base64, "base64")),
]);

export const headersSchema = z.array(z.tuple([z.string(), z.string()]));

/** Text is sent only if it turns back into the same bytes, so nothing is lost. */
export function toWireBody(bytes: Buffer): WireBody {
  const text = decodeText(bytes);
  return text !== undefined && bytes.equals(Buffer.from(text)) ? { text } : { base64: bytes.toString("base64") };
}
