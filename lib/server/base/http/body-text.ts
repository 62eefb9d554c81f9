import type { Json } from "@/lib/flow/json";
import { parseInSlices } from "@/lib/flow/json-slices";
import { JsonTextError } from "@/lib/flow/json-text";
import type { JsonLimits } from "@/lib/flow/limits";
import { decodeText } from "@/lib/flow/text";
import { ApiError } from "@/lib/sdk";

/** For a part of a request that can only be text. */
export function requireText(bytes: Uint8Array, charset = "UTF-8", what = "The request body"): string {
  const text = decodeText(bytes, charset);
  if (text !== undefined) return text;
  throw new ApiError(400, "BAD_REQUEST", `${what} is not valid text in the charset ${charset}. Send it as UTF-8.`);
}

/** An empty body is `{}`. */
export async function parseJsonBody(text: string, limits: JsonLimits): Promise<Json> {
  try {
    return /\S/.test(text) ? await parseInSlices(text, limits, { keepsText: true }) : {};
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    if (error.reason === "syntax")
      throw new ApiError(400, "INVALID_JSON", `The request body is not valid JSON: ${error.message}.`);
    throw new ApiError(400, "JSON_LIMIT", `The request body is refused: ${error.message}.`);
  }
}
