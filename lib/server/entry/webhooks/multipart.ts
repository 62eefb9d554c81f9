import { parse as parseDisposition } from "content-disposition";
import { make as createParser, type PartInfo } from "multipasta";
import { fileOf, fileValue } from "@/lib/flow/file";
import { baseName } from "@/lib/flow/file-name";
import type { Json, JsonObject } from "@/lib/flow/json";
import { isTextType, mediaTypeOf, type MediaType } from "@/lib/flow/media-type";
import { decodeText } from "@/lib/flow/text";
import { writePieces, type FileWriter } from "@/lib/host/files";
import { ApiError } from "@/lib/sdk";
import { groupFields, MAX_FIELDS, tooManyFields } from "./form-fields";

/** Where the files of a body go, when they are not to stay in its value. */
export interface Storing {
  create(field: string): FileWriter;
  /** Hears of the bytes that stay in memory. It may wait, or refuse them. */
  hold(bytes: number): Promise<void>;
}

const unreadable = (cause: string) => new ApiError(400, "BAD_REQUEST", `The multipart body cannot be read: ${cause}.`);

/** Longer than the parser lets a part's headers be. */
const HEAD_BYTES = 32_768;

/** The parser misreads a boundary or a header that a piece ends in, so these wait until the part's content has begun. */
async function* cutSafely(pieces: AsyncIterable<Buffer> | Buffer[], boundary: string): AsyncGenerator<Buffer> {
  const mark = `\r\n--${boundary}`;
  const reach = mark.length + 4;
  let rest: Buffer = Buffer.alloc(0);
  for await (const piece of pieces) {
    const all = rest.length > 0 ? Buffer.concat([rest, piece]) : piece;
    let cut = Math.max(0, all.length - reach);
    while (cut > 0) {
      // The first boundary has no line break before it.
      const start = Math.max(0, all.lastIndexOf(mark, cut - 1));
      const end = all.indexOf("\r\n\r\n", start);
      if ((end >= 0 && end + reach <= cut) || all.length - start > HEAD_BYTES) break;
      cut = start;
    }
    rest = all.subarray(cut);
    if (cut > 0) yield all.subarray(0, cut);
  }
  if (rest.length > 0) yield rest;
}

/** A part's headers, then its bytes, and then `null`. */
async function* eventsOf(pieces: AsyncIterable<Buffer> | Buffer[], boundary: string) {
  const events: (PartInfo | Uint8Array | null)[] = [];
  let [count, isWhole] = [0, false];
  const parser = createParser({
    headers: { "content-type": `multipart/form-data; boundary="${boundary}"` },
    isFile: () => true,
    onField() {},
    onFile(part) {
      if (++count > MAX_FIELDS) throw tooManyFields();
      events.push(part);
      return (chunk) => void (isWhole || events.push(chunk));
    },
    onError({ _tag: fault }) {
      if (fault !== "EndNotReached" && !isWhole) throw unreadable("a part's headers are not valid");
    },
    onDone: () => (isWhole = true),
  });
  try {
    for await (const piece of cutSafely(pieces, boundary)) {
      if (!isWhole) parser.write(piece);
      yield* events.splice(0);
    }
    parser.end();
    yield* events;
  } catch (error) {
    throw error instanceof URIError ? unreadable("the name of a file is not UTF-8 text") : error;
  }
  if (!isWhole) throw unreadable("it ends before its closing boundary");
}

function describe({ headers }: PartInfo, formCharset?: string) {
  const disposition = String(headers["content-disposition"] ?? "");
  // The parser has put this character in the place of bytes that were not UTF-8.
  if (disposition.includes("\uFFFD")) throw unreadable("the name of a field or file is not UTF-8 text");
  // Browsers write a quote as %22 and leave a backslash alone. Other callers escape both with a backslash.
  const { name, filename } = parseDisposition(disposition, { multipart: !disposition.includes('\\"') }).parameters;
  if (name === undefined) throw unreadable("a part has no name");
  const { essence, charset = formCharset } = mediaTypeOf(headers["content-type"]?.toString());
  return { name, filename, essence, charset, isText: !filename && isTextType(essence) };
}

type Part = ReturnType<typeof describe> & { held: Uint8Array[]; writer?: FileWriter };

async function valueOf({ name, filename, essence, charset, isText, held, writer }: Part, storing?: Storing) {
  if (writer) return fileOf(baseName(filename), essence, await writer.finish());
  const bytes = Buffer.concat(held);
  // A browser sends a file input that was left empty as a part with no file name and no content.
  if (!filename && !isText && bytes.length === 0) return null;
  const text = isText ? decodeText(bytes, charset) : undefined;
  if (text !== undefined) return text;
  if (!storing) return fileValue(baseName(filename), essence, bytes);
  return fileOf(baseName(filename), essence, await writePieces(storing.create(name), [bytes]));
}

export async function parseMultipart(
  pieces: AsyncIterable<Buffer> | Buffer[],
  { boundary, charset }: MediaType,
  storing?: Storing,
): Promise<JsonObject> {
  if (!boundary) throw unreadable("its Content-Type names no boundary");
  const fields: [string, Json][] = [];
  let part: Part | undefined;
  try {
    for await (const event of eventsOf(pieces, boundary)) {
      if (event && "headers" in event) {
        part = { ...describe(event, charset), held: [] };
        await storing?.hold(part.name.length + (part.filename?.length ?? 0));
      } else if (!part) continue;
      else if (event === null) {
        fields.push([part.name, await valueOf(part, storing)]);
        part = undefined;
      } else if (storing && !part.isText) {
        if (event.length > 0) await (part.writer ??= storing.create(part.name)).add(event);
      } else {
        await storing?.hold(event.length);
        // A copy, or it would keep all of a piece that is mostly a file's.
        part.held.push(storing ? Buffer.from(event) : event);
      }
    }
  } finally {
    await part?.writer?.abandon();
  }
  return groupFields(fields);
}
