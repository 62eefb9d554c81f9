import { Blocks } from "lucide";
import { z } from "zod";
import { apiCall } from "@/lib/actions/api";
import { targets } from "@/lib/actions/targets";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { fillObject, fillText, solePlaceholder } from "@/lib/flow/template";
import { fillJson } from "@/lib/flow/template-body";
import { parseTemplate } from "@/lib/flow/template-syntax";
import { MAY_NEED_ESCAPING, type Pieces } from "@/lib/openapi/escape";
import { defineStep } from "../define-step";
import { field } from "../field";
import { requireText } from "../problems";

const config = z.object({
  app: field(z.string().optional(), {
    label: "App",
    control: "none",
    help: "The app that the editor offers to connect, while the step has no connection.",
  }),
  connection: field(z.string().default(""), { label: "Connection", control: "connection" }),
  operation: field(z.string().default(""), { label: "Operation", control: "text" }),
  params: field(jsonObjectSchema.default({}), { label: "Parameters", control: "template-values" }),
  body: field(jsonSchema.optional(), { label: "Body", control: "template-json" }),
  timeoutMs: field(z.number().positive().default(30_000), {
    label: "Timeout (ms)",
    control: "number",
    help: "For each request. At most 10 minutes.",
    advanced: true,
  }),
  fullResponse: field(z.boolean().default(false), {
    label: "Full response",
    control: "switch",
    help: "Gives status, headers and body, and does not fail on a status of 400 or more.",
    advanced: true,
  }),
});
export type ApiConfig = z.infer<typeof config>;

function argumentsOf({ connection, operation, params, body, fullResponse }: ApiConfig, scope: Scope) {
  return {
    connection,
    operation,
    params: fillObject(params, scope),
    ...(body !== undefined && { body: fillJson(body, scope).value }),
    ...(fullResponse && { fullResponse }),
  };
}

/** Of the fields that came to text. */
function piecesOf(fields: Json | undefined, filled: Json | undefined, scope: Scope): Pieces | undefined {
  // A body that is one placeholder was made elsewhere, markup and all.
  if (typeof fields === "string" && !solePlaceholder(fields.trim()))
    return piecesOf({ "": fields }, { "": filled ?? null }, scope);
  if (!isJsonObject(fields) || !isJsonObject(filled)) return undefined;
  const found = Object.entries(fields).flatMap(([name, template]) => {
    if (typeof template !== "string" || typeof filled[name] !== "string") return [];
    const pieces: string[] = [];
    fillText(template, scope, undefined, (value, before) => (pieces.push(before, jsonToText(value)), ""));
    const last = parseTemplate(template).at(-1);
    const matters = pieces.some((piece, at) => at % 2 && MAY_NEED_ESCAPING.test(piece));
    return matters ? [[name, [...pieces, typeof last === "string" ? last : ""]]] : [];
  });
  return Object.fromEntries(found);
}

export const api = defineStep({
  kind: "api",
  label: "App or API",
  description: "Use an operation of an app, or of an OpenAPI document",
  icon: { shape: Blocks, tone: "info" },
  group: "Connect",
  keywords: ["openapi", "swagger", "integration", "service", "connector", "rest"],
  config,
  reach: ({ connection }) => targets("connection", connection),
  summary: ({ connection, operation }) => [connection, operation].filter(Boolean).join(" · ") || "No operation yet",
  check: ({ connection, operation }) =>
    connection
      ? requireText(operation, "operation", "Choose the operation.")
      : requireText(connection, "connection", "Choose a connection, or add one."),
  sends: argumentsOf,
  async run({ config, scope, call }) {
    const given = argumentsOf(config, scope);
    const pieces = {
      params: piecesOf(config.params, given.params, scope),
      body: piecesOf(config.body, given.body, scope),
    };
    return { output: await call(apiCall, { ...given, pieces, timeoutMs: config.timeoutMs }) };
  },
});
