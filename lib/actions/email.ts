import { z } from "zod";
import { jsonSchema } from "@/lib/flow/schema";
import { defineAction } from "./define-action";

const ADDRESSES = "Expected an address, or a list of them";
const line = z.string(ADDRESSES).max(100_000);
const addresses = z.union([line, z.array(line).max(1000)], ADDRESSES).nullish();
const text = z.string("Expected text").nullish();

const input = z.strictObject({
  connection: z.string(),
  ...{ to: addresses, cc: addresses, bcc: addresses, replyTo: addresses },
  ...{ subject: text, text, html: text },
  /** Files, or `{filename, content}` with text. */
  attachments: z.preprocess((value) => [value ?? []].flat(), z.array(jsonSchema).max(100)).optional(),
});
export type Mail = z.infer<typeof input>;

export type MailReceipt = { messageId: string; accepted: string[]; rejected: string[] };

export const emailSend = defineAction<MailReceipt>()({
  name: "email.send",
  input,
  touches: ({ connection }) => [["connection", connection]],
  changes: () => true,
  deed: () => "sends an email",
  counts: "fetchCount",
});
