import { Mail as MailIcon } from "lucide";
import { z } from "zod";
import { emailSend, type Mail } from "@/lib/actions/email";
import { targets } from "@/lib/actions/targets";
import type { JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { jsonSchema } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { fillText, fillValue, type Encode } from "@/lib/flow/template";
import { escapeMarkup } from "@/lib/flow/template-body";
import { defineStep } from "../define-step";
import { field, type FieldMeta } from "../field";
import { requireText } from "../problems";
import { fillAddresses } from "./addresses";

const addresses = (meta: Omit<FieldMeta, "control">) =>
  field(z.union([z.string(), z.array(z.string())]).default(""), { ...meta, control: "template" });

const config = z.object({
  connection: field(z.string().default(""), {
    label: "Connection",
    control: "connection",
    connectionTypes: ["smtp"],
    help: "It holds the sender's address.",
  }),
  to: addresses({ label: "To", placeholder: "{{input.email}}", help: "Addresses, with commas between them." }),
  subject: field(z.string().default(""), { label: "Subject", control: "template" }),
  text: field(z.string().default(""), { label: "Text", control: "template-text" }),
  html: field(z.string().default(""), {
    label: "HTML",
    control: "template-text",
    help: "Shown in place of the text. A placeholder's value stays text.",
    placeholder: "<p>Thank you, {{input.name}}.</p>",
  }),
  cc: addresses({ label: "Cc", advanced: true }),
  bcc: addresses({ label: "Bcc", advanced: true }),
  replyTo: addresses({ label: "Reply to", advanced: true }),
  attachments: field(jsonSchema.optional(), {
    label: "Attachments",
    control: "template",
    help: "A file or a list of files, as a trigger or a step gives them.",
    placeholder: "{{last_output}}",
    advanced: true,
  }),
});

function inHtml(): Encode {
  let inTag = false;
  return (value, before) => {
    for (const [mark] of before.matchAll(/<[a-z]|>/gi)) inTag = mark !== ">";
    const text = escapeMarkup(jsonToText(value));
    // A space would end an attribute that has no quotes, and begin another.
    return inTag ? text.replace(/\s/g, (space) => `&#${space.charCodeAt(0)};`) : text;
  };
}

/** What is empty is left out. */
function mailOf(given: z.infer<typeof config>, scope: Scope): JsonObject {
  const fields = {
    connection: given.connection,
    to: fillAddresses(given.to, scope),
    cc: fillAddresses(given.cc, scope),
    bcc: fillAddresses(given.bcc, scope),
    replyTo: fillAddresses(given.replyTo, scope),
    subject: fillText(given.subject, scope),
    text: fillText(given.text, scope),
    html: fillText(given.html, scope, undefined, inHtml()),
    attachments: [fillValue(given.attachments ?? null, scope)].flat(2).filter((file) => file !== null && file !== ""),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value.length > 0));
}

export const email = defineStep({
  kind: "email",
  label: "Email",
  description: "Send a message by SMTP",
  icon: { shape: MailIcon, tone: "info" },
  group: "Connect",
  keywords: ["mail", "smtp", "send", "notify", "alert", "message"],
  config,
  reach: ({ connection }) => targets("connection", connection),
  summary: ({ to, subject }) => [String(to) && `To ${to}`, subject].filter(Boolean).join(" · ") || "No recipient yet",
  check: ({ connection, to, cc, bcc }) => [
    ...requireText(connection, "connection", "Choose the connection to the mail server."),
    ...requireText([to, cc, bcc].join(""), "to", "Say who gets the message."),
  ],
  sends: mailOf,
  run: async ({ config, scope, call }) => ({ output: await call(emailSend, mailOf(config, scope) as Mail) }),
});
