import { z } from "zod";
import { FORM_STYLES } from "@/lib/flow/form-pairs";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import { pagingSchema } from "./paging-config";
import { field, optionsOf } from "../field";
import { filesField } from "../files-field";

export const HTTP_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;
export const methodSchema = z.string().toUpperCase().pipe(z.enum(HTTP_METHODS));

export const METHODS_WITH_BODY = HTTP_METHODS.filter((method) => method !== "GET" && method !== "HEAD") as string[];
const withBody = { method: METHODS_WITH_BODY };

export const httpConfig = z.object({
  method: field(methodSchema.default("GET"), {
    label: "Method",
    control: "select",
    options: HTTP_METHODS.map((method) => ({ value: method, label: method })),
  }),
  url: field(z.string().default(""), {
    label: "URL",
    control: "template",
    help: "Or paste a curl command here.",
    placeholder: "https://api.example.com/orders/{{input.id}}",
  }),
  connection: field(z.string().optional(), {
    label: "Connection",
    control: "connection",
    help: "Adds its credentials. The URL may then be relative to its base URL.",
  }),
  query: field(jsonObjectSchema.default({}), { label: "Query", control: "template-pairs" }),
  headers: field(jsonObjectSchema.default({}), { label: "Headers", control: "template-pairs" }),
  bodyType: field(z.enum(["json", "form", "text", "multipart", "file"]).default("json"), {
    label: "Body type",
    control: "select",
    options: optionsOf({ json: "JSON", form: "Form", text: "Text", multipart: "Form with files", file: "File" }),
    when: withBody,
  }),
  body: field(jsonSchema.optional(), {
    label: "Body",
    control: "template-body",
    placeholder: "{{last_output}}",
    when: withBody,
  }),
  paginate: field(pagingSchema.optional(), { label: "Pages", control: "paging" }),
  redirects: field(z.enum(["follow", "manual"]).default("follow"), {
    label: "Redirects",
    control: "select",
    options: optionsOf({ follow: "Follow", manual: "Stop" }),
    help: "With Full response, a step that stops gives the redirect's location.",
    advanced: true,
  }),
  formStyle: field(z.enum(FORM_STYLES).default("json"), {
    label: "Nested values",
    control: "select",
    options: optionsOf({ json: "As JSON text", brackets: "In brackets: a[b][0]=…" }),
    help: "How the query and a form body carry objects and lists.",
    advanced: true,
  }),
  timeoutMs: field(z.number().positive().default(30_000), {
    label: "Timeout (ms)",
    control: "number",
    help: "At most 10 minutes.",
    advanced: true,
  }),
  files: filesField(),
  fullResponse: field(z.boolean().default(false), {
    label: "Full response",
    control: "switch",
    help: "Gives status, headers and body, and does not fail on a status of 400 or more.",
    advanced: true,
  }),
});
export type HttpConfig = z.infer<typeof httpConfig>;
