import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { WireBody } from "@/lib/script/network";

/** Gives text, or bytes. */
export const wireBodySchema = z.union([
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ base64: z.string() }).transform(({ base64 }) => Buffer.from(base64, "base64")),
]);

export const headersSchema = z.array(z.tuple([z.string(), z.string()]));

/** Valid UTF-8 turns back into the same bytes, so nothing is lost by sending it as text. */
export const toWireBody = (bytes: Buffer): WireBody =>
  isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString("base64") };
