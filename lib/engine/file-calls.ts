// The far end of a script's `files`. A large file crosses in pieces, so only the script ever holds all of it.
import { z } from "zod";
import type { Payload } from "@/lib/actions/define-action";
import { fileOf, isStored, nameOfFile, type FileValue } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";
import { MEGABYTE } from "@/lib/flow/limits";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { stepError } from "@/lib/flow/step-error";
import { decodeText, isEncoding } from "@/lib/flow/text";
import type { Host } from "@/lib/host";
import { readFile, readRange, requireFile, sizeOf, type FileWriter } from "@/lib/host/files";
import { FILE_PIECE_BYTES } from "@/lib/script/file-pieces";

const MAX_TEXT_BYTES = 64 * MEGABYTE;

const reading = z.object({ file: z.custom<Json>().optional(), start: z.int().min(0).default(0) });
const decoding = reading.extend({ encoding: z.string("The encoding must be text, such as windows-1252").nullish() });
const writing = z.object({
  /** The script's own number for a file of several pieces. */
  upload: z.int(),
  isLast: z.boolean(),
  filename: z.string("The first argument must be the file's name").min(1, "Give the file a name").max(255),
  contentType: z.string("The content type must be text, such as text/csv").max(255).nullish(),
  body: z.union([z.string(), z.custom<Uint8Array>((body) => body instanceof Uint8Array)]).default(""),
});

function parse<Value>(name: string, schema: z.ZodType<Value>, input: Payload): Value {
  const { data, error } = schema.safeParse(input);
  if (error) throw new TypeError(`${name}: ${error.issues[0]?.message}.`);
  return data;
}

function textOf(file: FileValue, bytes: Uint8Array, encoding?: string | null): string {
  if (encoding && !isEncoding(encoding)) throw new RangeError(`files.text: There is no encoding "${encoding}".`);
  const charset = encoding ?? mediaTypeOf(file.contentType).charset ?? "UTF-8";
  const text = decodeText(bytes, charset);
  if (text !== undefined) return text;
  throw new TypeError(
    `${nameOfFile(file)} is not ${charset} text. Name its encoding, as in files.text(file, "windows-1252"), or use files.read for its bytes.`,
  );
}

const typeByName = async (filename: string) => (await import("mime/lite")).default.getType(filename) ?? "";

/** For one script. Its calls take their turns, which bounds what they hold. */
export function createFileCalls({ files }: Host) {
  const uploads = new Map<number, FileWriter>();
  let last: Promise<unknown> = Promise.resolve();
  let isClosed = false;

  async function answer(name: string, input: Payload): Promise<Payload> {
    if (isClosed) throw stepError("cancelled", "The script has ended.");
    if (name === "files.read") {
      const { file: given, start } = parse(name, reading, input);
      const file = requireFile(given, "What files.read is given");
      const size = await sizeOf(files, file);
      // An inline file has come whole with the call, and goes back whole.
      const end = isStored(file) ? Math.min(start + FILE_PIECE_BYTES, size) : size;
      return { size, body: await readRange(files, file, Math.min(start, size), end) };
    }
    if (name === "files.text") {
      const { file: given, encoding } = parse(name, decoding, input);
      const file = requireFile(given, "What files.text is given");
      return textOf(file, await readFile(files, file, MAX_TEXT_BYTES), encoding);
    }
    const { upload, isLast, filename, contentType, body } = parse("files.write", writing, input);
    const writer = uploads.get(upload) ?? files.create();
    uploads.set(upload, writer);
    await writer.add(typeof body === "string" ? new TextEncoder().encode(body) : body);
    if (!isLast) return null;
    const content = await writer.finish();
    uploads.delete(upload);
    return fileOf(filename, contentType || (await typeByName(filename)), content);
  }

  return {
    call(name: string, input: Payload): Promise<Payload> {
      const answered = last.then(() => answer(name, input));
      last = answered.catch(() => {});
      return answered;
    },
    close(): void {
      isClosed = true;
      void last.then(() => Promise.all([...uploads.values()].map((writer) => writer.abandon())));
    },
  };
}
