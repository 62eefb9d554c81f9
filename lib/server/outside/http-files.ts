import { randomBytes } from "node:crypto";
import { typeHeaderOf, type FileValue } from "@/lib/flow/file";
import { mediaTypeOf } from "@/lib/flow/media-type";
import type { HttpRequest } from "@/lib/host";
import { sizeOf, streamFile, type Files } from "@/lib/host/files";
import type { Transfer, Upload } from "./egress/transfer";

type Piece = string | FileValue;

/** As browsers write it, so that no name can end its header. */
const quoted = (name: string) => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

function multipartPieces(parts: NonNullable<HttpRequest["multipart"]>, boundary: string): Piece[] {
  const pieces = parts.flatMap(([name, value]) => {
    const about =
      typeof value === "string"
        ? ""
        : `; filename=${quoted(value.filename || "file")}\r\nContent-Type: ${typeHeaderOf(value)}`;
    return [`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${about}\r\n\r\n`, value, "\r\n"];
  });
  return [...pieces, `--${boundary}--\r\n`];
}

/** A file that the run was not given is refused here, before anything is sent. */
async function uploadOf(files: Files, pieces: Piece[]): Promise<Upload> {
  let size = 0;
  for (const piece of pieces) size += typeof piece === "string" ? Buffer.byteLength(piece) : await sizeOf(files, piece);
  async function* open() {
    for (const piece of pieces) yield* typeof piece === "string" ? [Buffer.from(piece)] : streamFile(files, piece);
  }
  return { size, open };
}

/** The request, with the streams for the files that it sends and receives. */
export async function withFiles(
  { file, multipart, storesFile, ...request }: HttpRequest,
  files: Files,
): Promise<HttpRequest & Transfer> {
  const whole = { ...request, ...(storesFile && { createFile: files.create }) };
  const { headers } = request;
  if (file)
    return {
      ...whole,
      headers: { "content-type": typeHeaderOf(file), ...headers },
      upload: await uploadOf(files, [file]),
    };
  if (!multipart) return whole;
  const boundary = randomBytes(20).toString("hex");
  // A header that was copied from an API's manual names no boundary, or another one.
  const { essence } = mediaTypeOf(headers["content-type"]);
  const type = `${essence.startsWith("multipart/") ? essence : "multipart/form-data"}; boundary=${boundary}`;
  const upload = await uploadOf(files, multipartPieces(multipart, boundary));
  return { ...whole, headers: { ...headers, "content-type": type }, upload };
}
