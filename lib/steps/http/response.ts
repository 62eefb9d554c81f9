import type { Host, HttpResponse } from "@/lib/host";
import { writeFile } from "@/lib/host/files";
import { fileOf, fileValue } from "@/lib/flow/file";
import { filenameIn } from "@/lib/flow/file-name";
import type { Json } from "@/lib/flow/json";
import { parseInSlices } from "@/lib/flow/json-slices";
import { JsonTextError } from "@/lib/flow/json-text";
import type { JsonLimits } from "@/lib/flow/limits";
import { isJsonLinesType, isJsonType, isTextType, mediaTypeOf } from "@/lib/flow/media-type";
import { stepError } from "@/lib/flow/step-error";
import { decodeText } from "@/lib/flow/text";

function textOf({ headers, body }: HttpResponse): string | undefined {
  const { essence, charset } = mediaTypeOf(headers["content-type"]);
  return isTextType(essence) ? decodeText(body, charset) : undefined;
}

/** JSON is parsed, other text stays text, and anything else becomes a file. */
export async function readBody(response: HttpResponse, limits: JsonLimits): Promise<Json> {
  const { status, headers, body } = response;
  if (body.length === 0) return null;
  const { essence } = mediaTypeOf(headers["content-type"]);
  const text = textOf(response);
  if (text === undefined) return fileValue(filenameIn(headers["content-disposition"]), essence, body);
  const isLabelled = isJsonType(essence);
  if (isLabelled && !/\S/.test(text)) return null;
  // Many servers label JSON as text. A bare number or word under such a label is left as the text that it claims to be.
  if (!isLabelled && (!/^\s*[[{]/.test(text) || isJsonLinesType(essence))) return text;
  try {
    return await parseInSlices(text, limits);
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    // A proxy's error page often keeps the label of the answer that it stands for.
    if (error.reason === "syntax" && (!isLabelled || status >= 300)) return text;
    throw stepError(
      error.reason === "size" ? "size" : "http",
      `The response cannot be read as JSON: ${error.message}.`,
    );
  }
}

/** As `readBody`, but with `files: "stored"` a file is a stored one. */
export async function readAnswer(response: HttpResponse, { files }: { files: string }, host: Host): Promise<Json> {
  const { headers, body, file } = response;
  const [filename, { essence }] = [filenameIn(headers["content-disposition"]), mediaTypeOf(headers["content-type"])];
  if (file) return fileOf(filename, essence, file);
  // Only its bytes show that an answer which is labelled as text is none.
  const isFile = files === "stored" && body.length > 0 && textOf(response) === undefined;
  return isFile ? writeFile(host.files, filename, essence, body) : readBody(response, host.limits);
}

function retryAfterMs(header: string | undefined): number | undefined {
  const waitMs = /^\d+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return waitMs >= 0 ? waitMs : undefined;
}

const EXCERPT_LENGTH = 300;

/** Fails the step on a status of `from` or more, with the start of what the server said. */
export function assertSucceeded(response: HttpResponse, from = 400, who = "The server"): void {
  const { status, headers } = response;
  if (status < from) return;
  const excerpt = textOf(response)?.slice(0, EXCERPT_LENGTH).replace(/\s+/g, " ").trim();
  const waitMs = retryAfterMs(headers["retry-after"]);
  throw stepError("http", `${who} answered with status ${status}${excerpt ? `: ${excerpt}` : "."}`, {
    status,
    ...(waitMs !== undefined && { retryAfterMs: waitMs }),
  });
}
