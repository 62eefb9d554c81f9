import { z } from "zod";
import { formFieldSchema } from "@/lib/flow/form";
import { inputCtxSchema } from "@/lib/flow/schema";
import { field, optionsOf } from "../field";
import { filesField } from "../files-field";
import { HTTP_METHODS, methodSchema } from "../http/config";

/** `secret` names a secret of the project. */
export const webhookAuthSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("bearer"), secret: z.string() }),
  z.object({ type: z.literal("basic"), user: z.string(), secret: z.string() }),
  z.object({
    type: z.literal("hmac"),
    secret: z.string(),
    header: z.string().default("x-signature"),
    algorithm: z.enum(["sha1", "sha256", "sha384", "sha512"]).default("sha256"),
    encoding: z.enum(["hex", "base64"]).default("hex"),
    prefix: z.string().default(""),
  }),
  z.object({ type: z.enum(["stripe", "slack", "standard", "twilio"]), secret: z.string() }),
]);
export type WebhookAuth = z.infer<typeof webhookAuthSchema>;

const forWebhooks = { type: ["webhook"] };
const forForms = { type: ["form"] };
const forPages = { type: ["form", "chat"] };
const forSchedules = { type: ["schedule"] };

export const triggerConfig = z.object({
  type: field(z.enum(["manual", "webhook", "form", "chat", "schedule"]).default("manual"), {
    label: "Starts",
    control: "select",
    options: optionsOf({
      manual: "By hand",
      webhook: "On a webhook call",
      form: "When a form is sent",
      chat: "On a chat message",
      schedule: "On a schedule",
    }),
  }),
  path: field(z.string().optional(), {
    label: "Path",
    control: "text",
    help: "Under /hooks/, /forms/ for a form, or /chat/ for a chat. In a webhook's, a part such as :id arrives in event.params. Left empty, a hard-to-guess path is made.",
    placeholder: "orders/:id",
    when: { type: ["webhook", "form", "chat"] },
  }),
  title: field(z.string().default(""), {
    label: "Title",
    control: "text",
    placeholder: "Send us your contacts",
    when: forPages,
  }),
  description: field(z.string().default(""), {
    label: "Description",
    control: "long-text",
    help: "Plain text, under the title.",
    when: forPages,
  }),
  access: field(z.enum(["public", "members"]).default("public"), {
    label: "Who may open it",
    control: "select",
    options: optionsOf({ public: "Anyone with the address", members: "Members of the project" }),
    when: forPages,
  }),
  fields: field(z.array(formFieldSchema).default([]), {
    label: "Fields",
    control: "form",
    help: "Each value arrives in input, under its field's name.",
    when: forForms,
  }),
  methods: field(z.array(methodSchema).default(["POST"]), {
    label: "Methods",
    control: "multi-select",
    options: HTTP_METHODS.map((method) => ({ value: method, label: method })),
    when: forWebhooks,
  }),
  respond: field(z.enum(["wait", "accepted"]).default("wait"), {
    label: "Answer",
    control: "select",
    options: optionsOf({ wait: "With the result", accepted: "At once, with 202 Accepted" }),
    when: forWebhooks,
  }),
  auth: field(webhookAuthSchema.optional(), { label: "Authentication", control: "webhook-auth", when: forWebhooks }),
  allowedOrigins: field(z.array(z.string()).default([]), {
    label: "Allowed origins",
    control: "origins",
    help: "The sites whose pages may call it from a browser. A lone * allows all.",
    placeholder: "https://shop.example",
    when: forWebhooks,
    advanced: true,
  }),
  files: filesField(forWebhooks),
  rawBody: field(z.boolean().default(false), {
    label: "Keep the raw body",
    control: "switch",
    help: "Adds event.rawBody.",
    when: forWebhooks,
    advanced: true,
  }),
  hidesOutput: field(z.boolean().optional(), {
    label: "Keep the output from the caller",
    control: "switch",
    help: "When no Respond step runs, the answer is 200 with no body.",
    when: forWebhooks,
    advanced: true,
  }),
  asItem: field(z.boolean().optional(), {
    label: "Give the request as an item",
    control: "switch",
    help: "As in n8n: the output is one item with headers, params, query and body.",
    when: forWebhooks,
    advanced: true,
  }),
  dedupeKey: field(z.string().optional(), {
    label: "Dedupe key",
    control: "template",
    help: "A call that repeats this value within a day starts no second run, unless the first failed.",
    placeholder: "{{input.id}}",
    when: forWebhooks,
    advanced: true,
  }),
  cron: field(z.string().default(""), {
    label: "Schedule",
    control: "cron",
    placeholder: "0 9 * * MON-FRI",
    when: forSchedules,
  }),
  timeZone: field(z.string().default("UTC"), { label: "Time zone", control: "time-zone", when: forSchedules }),
  sample: field(inputCtxSchema.optional(), {
    label: "Input ctx",
    control: "none",
    help: "What previews and test runs in the editor start from.",
  }),
});
export type TriggerConfig = z.infer<typeof triggerConfig>;
