import { typeHeaderOf } from "@/lib/flow/file";
import type { Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { requireFile } from "@/lib/host/files";
import { readAddresses } from "../../mail-addresses";
import type { Call } from "./adapter";

export type MailFields = Partial<Record<"to" | "cc" | "bcc" | "replyTo" | "attachments", Json>> &
  Partial<Record<"subject" | "text" | "html", string | null>>;

export const addressesIn = (field: string, given: Json | undefined) =>
  readAddresses(
    field,
    [given ?? []].flat().flatMap((one) => (one === null ? [] : jsonToText(one))),
  );

export async function mailOf({ body, readFile }: Call<unknown, MailFields>) {
  const attachments = [];
  for (const given of [body.attachments ?? []].flat(2).filter((one) => one !== null && one !== "")) {
    const file = requireFile(given, "An attachment");
    const filename = file.filename?.replace(/\p{Cc}+/gu, " ") || "attachment";
    attachments.push({ filename, contentType: typeHeaderOf(file), content: Buffer.from(await readFile(file)) });
  }
  return {
    to: addressesIn("to", body.to),
    cc: addressesIn("cc", body.cc),
    bcc: addressesIn("bcc", body.bcc),
    replyTo: addressesIn("replyTo", body.replyTo),
    subject: body.subject?.replace(/[\r\n]+/g, " "),
    text: body.text ?? undefined,
    html: body.html || undefined,
    attachments,
  };
}
