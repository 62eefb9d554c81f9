import querystring from "node:querystring";
import { parse as parseDisposition } from "content-disposition";
import { make as createMultipartParser, type PartInfo } from "multipasta";
import { fileValue } from "@/lib/flow/file";
import type { Json, JsonObject } from "@/lib/flow/json";
import { isTextType, mediaTypeOf, type MediaType } from "@/lib/flow/media-type";
import { decodeText } from "@/lib/flow/text";
import { ApiError } from "@/lib/sdk";
import { requireText } from "../../base/http/body-text";

/** Each takes far longer to read than a value of JSON does. */
const MAX_FIELDS = 20_000;

const tooManyFields = () =>
  new ApiError(
    413,
    "TOO_LARGE",
    `The form has more than ${MAX_FIELDS.toLocaleString("en")} fields. Send JSON instead.`,
  );

// Node exports it, and its types leave it out.
const { unescapeBuffer } = querystring as unknown as { unescapeBuffer(text: string, isPlusSpace: boolean): Buffer };

/** A name that repeats gives an array. */
function groupFields(fields: [string, Json][]): JsonObject {
  const groups = new Map<string, Json[]>();
  for (const [name, value] of fields) {
    if (!groups.get(name)?.push(value)) groups.set(name, [value]);
  }
  return Object.fromEntries(
    [...groups].map(([name, values]) => [name, values.length > 1 ? values : (values[0] ?? null)]),
  );
}

/** `escaped` holds one character for each byte. The built-in decoders know only UTF-8, and replace what is not. */
export const percentDecode = (escaped: string, what: string): string =>
  requireText(unescapeBuffer(escaped, false), undefined, what);

function parsePairs(escaped: string, where: string, charset?: string): JsonObject {
  const pairs = escaped.split("&", MAX_FIELDS + 1);
  if (pairs.length > MAX_FIELDS) throw tooManyFields();
  const decode = (part: string, what: string) => requireText(unescapeBuffer(part, true), charset, what);
  return groupFields(
    pairs.filter(Boolean).map((pair) => {
      const at = pair.includes("=") ? pair.indexOf("=") : pair.length;
      const name = decode(pair.slice(0, at), `A name in ${where}`);
      return [name, decode(pair.slice(at + 1), `"${name.slice(0, 100)}" in ${where}`)];
    }),
  );
}

export const parseQuery = (url: URL): JsonObject => parsePairs(url.search.slice(1), "the query");

/** A form read from a file ends with a line break that is no part of its last value. */
export const parseUrlEncoded = (bytes: Buffer, charset?: string): JsonObject =>
  parsePairs(bytes.toString("latin1").replace(/\r?\n$/, ""), "the form", charset);

const unreadable = (cause: string) => new ApiError(400, "BAD_REQUEST", `The multipart body cannot be read: ${cause}.`);

function readPart({ headers }: PartInfo, bytes: Uint8Array, formCharset?: string): [string, Json] {
  const disposition = String(headers["content-disposition"] ?? "");
  // The parser has put this character in the place of bytes that were not UTF-8.
  if (disposition.includes("\uFFFD")) throw unreadable("the name of a field or file is not UTF-8 text");
  // Browsers write a quote as %22 and leave a backslash alone. Other callers escape both with a backslash.
  const { name, filename } = parseDisposition(disposition, { multipart: !disposition.includes('\\"') }).parameters;
  if (name === undefined) throw unreadable("a part has no name");
  const { essence, charset = formCharset } = mediaTypeOf(headers["content-type"]?.toString());
  // A browser sends a file input that was left empty as a part with no file name and no content.
  if (!filename && bytes.length === 0 && !isTextType(essence)) return [name, null];
  const text = !filename && isTextType(essence) ? decodeText(bytes, charset) : undefined;
  // Some callers send the file's whole path.
  return [name, text ?? fileValue(filename?.split(/[\\/]/).at(-1) || null, essence, bytes)];
}

export function parseMultipart(bytes: Buffer, { boundary, charset }: MediaType): JsonObject {
  if (!boundary) throw unreadable("its Content-Type names no boundary");
  const fields: [string, Json][] = [];
  let isWhole = false;
  const parser = createMultipartParser({
    headers: { "content-type": `multipart/form-data; boundary="${boundary}"` },
    isFile: () => true,
    onField() {},
    onFile(part) {
      if (fields.length >= MAX_FIELDS) throw tooManyFields();
      const chunks: Uint8Array[] = [];
      return (chunk) => (chunk ? chunks.push(chunk) : fields.push(readPart(part, Buffer.concat(chunks), charset)));
    },
    onError({ _tag: fault }) {
      if (fault !== "EndNotReached") throw unreadable("a part's headers are not valid");
    },
    onDone: () => (isWhole = true),
  });
  try {
    parser.write(bytes);
    parser.end();
  } catch (error) {
    throw error instanceof URIError ? unreadable("the name of a file is not UTF-8 text") : error;
  }
  if (!isWhole) throw unreadable("it ends before its closing boundary");
  return groupFields(fields);
}
