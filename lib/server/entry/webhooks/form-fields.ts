import { once } from "node:events";
import { parse as splitPairs } from "node:querystring";
import busboy from "busboy";
import type { Json, JsonObject } from "@/lib/flow/json";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { decodeText } from "../../base/http/body-text";

/** A name that repeats gives an array. */
export function groupFields(fields: Iterable<[string, Json]>): JsonObject {
  const groups = new Map<string, Json[]>();
  for (const [name, value] of fields) {
    if (!groups.get(name)?.push(value)) groups.set(name, [value]);
  }
  return Object.fromEntries(
    [...groups].map(([name, values]) => [name, values.length > 1 ? values : (values[0] ?? null)]),
  );
}

export const fileValue = (filename: string | null, contentType: string, bytes: Buffer): JsonObject => ({
  filename,
  contentType,
  size: bytes.length,
  base64: bytes.toString("base64"),
});

const unescapeBytes = (text: string) =>
  text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Escapes stand for bytes of the form's own charset, where `URLSearchParams` would assume UTF-8. */
export function parseUrlEncoded(bytes: Buffer, charset: string): JsonObject {
  const decode = (latin1: string) => decodeText(Buffer.from(latin1, "latin1"), charset);
  // A form read from a file ends with a line break that is no part of its last value.
  const text = bytes.toString("latin1").replace(/\r?\n$/, "");
  const fields = splitPairs(text, "&", "=", { maxKeys: 0, decodeURIComponent: unescapeBytes });
  return Object.fromEntries(
    Object.entries(fields).map(([name, value = ""]) => [
      decode(name),
      Array.isArray(value) ? value.map(decode) : decode(value),
    ]),
  );
}

export async function parseMultipart(bytes: Buffer, contentType: string): Promise<JsonObject> {
  const fields: [string, Json][] = [];
  try {
    const parser = busboy({
      headers: { "content-type": contentType },
      defParamCharset: "utf8",
      limits: { fieldSize: Infinity },
    });
    parser.on("field", (name, value) => fields.push([name, value]));
    parser.on("file", (name, stream, { filename, mimeType }) => {
      // Its place is taken now, so that files keep the order in which they were sent.
      const field: [string, Json] = [name, null];
      const chunks: Buffer[] = [];
      fields.push(field);
      stream.on("data", (chunk: Buffer) => chunks.push(chunk));
      stream.on("error", (error) => parser.destroy(error));
      stream.on("end", () => {
        // A browser sends a file input that was left empty as a part with no name and no content.
        if (filename || chunks.length > 0) field[1] = fileValue(filename ?? null, mimeType, Buffer.concat(chunks));
      });
    });
    await Promise.all([once(parser, "close"), parser.end(bytes)]);
  } catch (error) {
    throw new ApiError(400, "BAD_REQUEST", `The multipart body cannot be read: ${messageOf(error)}.`);
  }
  return groupFields(fields);
}
