import type { SendMailOptions } from "nodemailer";
import pLimit from "p-limit";
import type { Address } from "postal-mime";
import { fileValue } from "@/lib/flow/file";
import { percentEncode } from "@/lib/flow/template-http";
import { collect, type Call, type Limited } from "./adapter";
import { mailOf, type MailFields } from "./mail";

type Stored = { id: string; threadId: string; labelIds?: string[]; raw: string };

/** Gmail puts in the sender. */
async function compose(mail: SendMailOptions): Promise<string> {
  const { default: MailComposer } = await import("nodemailer/lib/mail-composer");
  const message = new MailComposer({ ...mail, disableFileAccess: true, disableUrlAccess: true }).compile();
  return (await Object.assign(message, { keepBcc: true }).build()).toString("base64url");
}

async function fetchMessage({ send }: Call<unknown, unknown>, id: string) {
  const {
    raw,
    threadId,
    labelIds = [],
  } = await send<Stored>("GET", `messages/${percentEncode(id)}`, { query: { format: "raw" } });
  const { default: PostalMime } = await import("postal-mime");
  return { ids: { id, threadId, labelIds }, mail: await PostalMime.parse(Buffer.from(raw, "base64url")) };
}

const peopleIn = (given: Address | Address[] = []) =>
  [given]
    .flat()
    .flatMap((one) => one.group ?? one)
    .map(({ name, address = "" }) => ({ name, address }));

async function readMessage(call: Call<unknown, unknown>, id: string, withContent: boolean) {
  const { ids, mail } = await fetchMessage(call, id);
  const attachments = mail.attachments.map(({ filename, mimeType, content }) => {
    const bytes = Buffer.from(content as ArrayBuffer);
    return withContent ? fileValue(filename, mimeType, bytes) : { filename, contentType: mimeType, size: bytes.length };
  });
  const { subject = "", date = null, text = null, html = null } = mail;
  return {
    ...ids,
    from: peopleIn(mail.from)[0] ?? null,
    to: peopleIn(mail.to),
    cc: peopleIn(mail.cc),
    subject,
    date,
    text,
    html,
    attachments,
  };
}

export const gmailAdapters = {
  "gmail.send": async (call: Call<unknown, MailFields>) =>
    call.send("POST", call.path, { json: { raw: await compose(await mailOf(call)) } }),

  "gmail.draft": async (call: Call<unknown, MailFields>) =>
    call.send("POST", call.path, { json: { message: { raw: await compose(await mailOf(call)) } } }),

  async "gmail.reply"(call: Call<{ id: string }, MailFields>) {
    const { ids, mail } = await fetchMessage(call, call.params.id);
    const raw = await compose({
      ...(await mailOf(call)),
      to: peopleIn(mail.replyTo ?? mail.from),
      subject: `Re: ${mail.subject?.replace(/^re:\s*/i, "") ?? ""}`,
      inReplyTo: mail.messageId,
      references: [mail.references ?? [], mail.messageId ?? []].flat().join(" "),
    });
    return call.send("POST", call.path, { json: { raw, threadId: ids.threadId } });
  },

  "gmail.read": (call: Call<{ id: string }>) => readMessage(call, call.params.id, true),

  async "gmail.search"(call: Call<Limited & { q?: string; withAttachments?: boolean }>) {
    const { q, limit, withAttachments = false } = call.params;
    const found = await collect<Stored>(limit, async (pageToken, wanted) => {
      const query = { q, pageToken, maxResults: wanted(500) };
      const page = await call.send<{ messages?: Stored[]; nextPageToken?: string }>("GET", call.path, { query });
      return [page.messages, page.nextPageToken];
    });
    const line = pLimit(4);
    return line.map(found, ({ id }) => readMessage(call, id, withAttachments)).finally(line.clearQueue);
  },
};
