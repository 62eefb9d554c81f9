import { fromUint8Array } from "js-base64";
import type { JsonObject } from "./json";

/** Bytes, as a flow holds them. */
export const fileValue = (filename: string | null, contentType: string, bytes: Uint8Array): JsonObject => ({
  filename,
  contentType: contentType || "application/octet-stream",
  size: bytes.length,
  base64: fromUint8Array(bytes),
});
