import type { Readable } from "node:stream";
import { createTransport } from "nodemailer";
import type { Mail, MailReceipt } from "@/lib/actions/email";
import { messageOf, stepError } from "@/lib/flow/step-error";
import type { SmtpSettings } from "../../db/resource";
import { readAddresses } from "../mail-addresses";
import { codeOf, connectFailure, type Endpoint } from "./endpoint";

/** With no `contentType`, its name says what it is. */
export type Attachment = { filename?: string; contentType?: string; content: Readable };
export type Message = Omit<Mail, "attachments"> & { attachments: Attachment[] };

const MAX_RECIPIENTS = 1000;

/** Each message has a connection of its own, so that nothing is shared between runs. */
async function withTransport<Result>(
  endpoint: Endpoint<SmtpSettings>,
  signal: AbortSignal,
  use: (transport: ReturnType<typeof createTransport>) => Promise<Result>,
): Promise<Result> {
  const { host, port, tls, user, password, ca } = endpoint;
  const socket = await endpoint.dial().catch((error: unknown) => Promise.reject(connectFailure(error, endpoint)));
  const close = () => void socket.destroy();
  signal.addEventListener("abort", close);
  try {
    signal.throwIfAborted();
    const transport = createTransport({
      ...{ host, port, connection: socket, tls: { ca: ca || undefined } },
      ...{ secure: tls === "tls", requireTLS: tls === "starttls", ignoreTLS: tls === "off" },
      ...(user && { auth: { user, pass: password }, forceAuth: true }),
      ...{ connectionTimeout: 10_000, greetingTimeout: 15_000, socketTimeout: 60_000 },
      ...{ disableFileAccess: true, disableUrlAccess: true },
    });
    return await use(transport);
  } catch (error) {
    signal.throwIfAborted();
    if (!["EENVELOPE", "EMESSAGE"].includes(codeOf(error))) throw connectFailure(error, endpoint);
    throw stepError(
      "exception",
      `The mail server of "${endpoint.name}" refused the message: ${messageOf(error).slice(0, 500)}`,
    );
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

/** Signs in, and sends nothing. */
export async function checkMailServer(endpoint: Endpoint<SmtpSettings>, signal: AbortSignal): Promise<void> {
  readAddresses("The sender", endpoint.from);
  await withTransport(endpoint, signal, (transport) => transport.verify());
}

export async function sendMail(
  endpoint: Endpoint<SmtpSettings>,
  mail: Message,
  signal: AbortSignal,
): Promise<MailReceipt> {
  const [to = [], cc = [], bcc = [], replyTo] = (["to", "cc", "bcc", "replyTo"] as const).map((field) =>
    readAddresses(field, mail[field]),
  );
  const count = to.length + cc.length + bcc.length;
  if (count === 0) throw stepError("config", "The message has no recipient. Give an address in to, cc or bcc.");
  if (count > MAX_RECIPIENTS) throw stepError("size", `A message has at most ${MAX_RECIPIENTS} recipients.`);
  const message = {
    ...{ from: readAddresses("The sender", endpoint.from)[0], to, cc, bcc, replyTo },
    subject: mail.subject?.replace(/[\r\n]+/g, " "),
    text: mail.text ?? undefined,
    html: mail.html ?? undefined,
    attachments: mail.attachments.map((file) => ({ ...file, contentDisposition: "attachment" as const })),
  };
  const sent = await withTransport(endpoint, signal, (transport) => transport.sendMail(message));
  return {
    messageId: sent.messageId,
    accepted: (sent.accepted ?? []).map(String),
    rejected: (sent.rejected ?? []).map(String),
  };
}
