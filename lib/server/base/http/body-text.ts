import { MIMEType } from "node:util";
// Node's own decoder reads windows-1252 as ISO 8859-1 in some versions, which loses € and curly quotes.
import { TextDecoder } from "@exodus/bytes/encoding.js";
import type { Json } from "@/lib/flow/json";
import { JsonTextError, parseJson } from "@/lib/flow/json-text";
import { ApiError } from "@/lib/sdk";

export interface MediaType {
  /** Such as `application/json`, in lower case. Empty when the request gives none. */
  essence: string;
  charset: string;
}

export function mediaTypeOf(contentType: string | undefined): MediaType {
  if (!contentType) return { essence: "", charset: "utf-8" };
  try {
    const { essence, params } = new MIMEType(contentType);
    return { essence, charset: params.get("charset") ?? "utf-8" };
  } catch {
    throw new ApiError(415, "UNSUPPORTED_MEDIA_TYPE", `The Content-Type "${contentType}" is not a media type.`);
  }
}

/** Drops a leading byte-order mark. Bytes that do not fit the charset are refused, not replaced. */
export function decodeText(bytes: Uint8Array, charset: string, options?: { ignoreBOM: boolean }): string {
  try {
    return new TextDecoder(charset, { ...options, fatal: true }).decode(bytes);
  } catch (error) {
    if (error instanceof RangeError)
      throw new ApiError(415, "UNSUPPORTED_MEDIA_TYPE", `The charset "${charset}" is not supported.`);
    const message = `The request body is not valid ${charset} text. Send it as UTF-8, or name its charset in Content-Type.`;
    throw new ApiError(400, "BAD_REQUEST", message);
  }
}

/** An empty body is `{}`. */
export function parseJsonBody(text: string, maxDepth: number, parse = parseJson): Json {
  try {
    return /\S/.test(text) ? parse(text, maxDepth) : {};
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    if (error.reason === "syntax")
      throw new ApiError(400, "INVALID_JSON", `The request body is not valid JSON: ${error.message}.`);
    throw new ApiError(400, "JSON_LIMIT", `The request body is refused: ${error.message}.`);
  }
}
