import { parse as parseDisposition } from "content-disposition";
// Node.js 20's own decoder reads windows-1252 as Latin-1.
import { TextDecoder } from "@exodus/bytes/encoding.js";
import { safeParse as parseContentType } from "fast-content-type-parse";
import { fromUint8Array } from "js-base64";
import type { HttpResponse } from "@/lib/host";
import type { Json } from "@/lib/flow/json";
import { JsonTextError, parseJson, parseJsonOrText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";

const isJsonType = (type: string) => /[/+]json$/.test(type);
const isTextType = (type: string) => /^$|^text\/|[/+](xml|yaml|javascript|x-ndjson|x-www-form-urlencoded)$/.test(type);

/** JSON is parsed, other text stays text, and anything else becomes a file. */
export function readBody({ headers, body }: HttpResponse, maxDepth: number): Json {
  if (body.length === 0) return null;
  const { type, parameters } = parseContentType(headers["content-type"] ?? "");
  if (!isJsonType(type) && !isTextType(type)) {
    const filename = parseDisposition(headers["content-disposition"] ?? "inline").parameters.filename ?? null;
    return { filename, contentType: type, size: body.length, base64: fromUint8Array(body) };
  }
  const text = new TextDecoder(parameters.charset).decode(body);
  try {
    // Many servers label JSON as text. A bare number or word under such a label is left as the text that it claims to be.
    if (isJsonType(type)) return parseJson(text, maxDepth);
    return /^\s*[[{]/.test(text) ? parseJsonOrText(text, maxDepth) : text;
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    throw stepError(
      error.reason === "size" ? "size" : "http",
      `The response cannot be read as JSON: ${error.message}.`,
    );
  }
}

function retryAfterMs(header: string | undefined): number | undefined {
  const waitMs = /^\d+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return waitMs >= 0 ? waitMs : undefined;
}

const EXCERPT_BYTES = 300;

/** Fails the step on a status of 400 or more, with the start of what the server said. */
export function assertSucceeded({ status, headers, body }: HttpResponse): void {
  if (status < 400) return;
  const excerpt = new TextDecoder().decode(body.subarray(0, EXCERPT_BYTES)).replace(/\s+/g, " ").trim();
  const waitMs = retryAfterMs(headers["retry-after"]);
  throw stepError("http", `The server answered with status ${status}${excerpt ? `: ${excerpt}` : "."}`, {
    status,
    ...(waitMs !== undefined && { retryAfterMs: waitMs }),
  });
}
