import { Readable } from "node:stream";
import { emailSend } from "@/lib/actions/email";
import { BYTES_TYPE, fileValue, typeHeaderOf } from "@/lib/flow/file";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { requireFile, sizeOf, streamFile, type Files } from "@/lib/host/files";
import { atOnce, performer } from "./performer";
import type { Attachment } from "./servers";

/** Mail servers refuse a client that opens many connections. */
const lineOf = atOnce(4);

const textOr = (value: Json | undefined) => (typeof value === "string" ? value : "");

async function attachmentOf(files: Files, given: Json, at: number): Promise<Attachment> {
  const file =
    isJsonObject(given) && typeof given.content === "string"
      ? fileValue(textOr(given.filename), textOr(given.contentType), Buffer.from(given.content))
      : requireFile(given, `Attachment ${at + 1}`);
  // One that cannot be read fails before anything is sent.
  await sizeOf(files, file);
  const type = typeHeaderOf(file);
  return {
    filename: file.filename?.replace(/\p{Cc}+/gu, " ").slice(-255) || undefined,
    contentType: type === BYTES_TYPE ? undefined : type,
    content: Readable.from(streamFile(files, file), { objectMode: false }),
  };
}

export const performSend = performer(emailSend, async ({ attachments = [], ...fields }, { world, caller, signal }) => {
  const receipt = await lineOf(caller)(async () => {
    signal.throwIfAborted();
    const opened = await Promise.all(attachments.map((given, at) => attachmentOf(world.files, given, at)));
    return world.servers().send({ ...fields, attachments: opened }, signal);
  });
  // The others have the message, so a failure, which is retried, would send it to them twice.
  if (receipt.rejected.length > 0) caller.warn(`The mail server refused ${receipt.rejected.join(", ")}.`);
  return receipt;
});
