import { Reply } from "lucide";
import { fromUint8Array } from "js-base64";
import { z } from "zod";
import type { WebhookReply } from "@/lib/host";
import { isBase64, requireFile, sizeOf } from "@/lib/host/files";
import { encodeAsLabelled } from "@/lib/flow/encode-text";
import { isFile, isStored, type FileValue } from "@/lib/flow/file";
import type { Json, JsonObject } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import { jsonToText } from "@/lib/flow/json-text";
import { JSON_TYPE, mediaTypeOf } from "@/lib/flow/media-type";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { fillBody, fillJson } from "@/lib/flow/template-body";
import { fillHeaders } from "@/lib/flow/template-http";
import { defineStep } from "../define-step";
import { field, optionsOf } from "../field";
import { headerProblems, jsonBodyProblems } from "../message-problems";
import { problemIf } from "../problems";
import { hasWaitingCaller, triggerConfigOf } from "../trigger";

const isStatus = (status: number) => Number.isInteger(status) && status >= 200 && status <= 599;
const statusMessage = (status: string) => `The status must be a number from 200 to 599, and is ${status}.`;

const NOT_BASE64 = "The body is not base64 text. Give a file's base64 field, or choose another body type.";

const ONLY_AN_ID = "The body has a stored file's id, and not its bytes. To send those, choose the body type File.";

type Written = Pick<WebhookReply, "bodyType" | "body"> & { status: Json; headers: JsonObject };

function fillReply({ bodyType, ...config }: Written, scope: Scope) {
  const headers = fillHeaders(config.headers, scope);
  const labelled = mediaTypeOf(headers["content-type"]).essence;
  const { value, text } =
    bodyType === "base64"
      ? { value: fillValue(config.body, scope) }
      : bodyType === "file"
        ? { value: requireFile(fillJson(config.body, scope).value, "The body") }
        : fillBody(config.body, { bodyType, labelled }, scope);
  return { status: jsonToText(fillValue(config.status, scope)), headers, body: value, text };
}

/** The reply that sends exactly this text, in the charset that its headers name. */
function asWritten(reply: WebhookReply, text: string | undefined): WebhookReply {
  if (text === undefined) return reply;
  const headers: Record<string, string> = {
    ...(reply.bodyType === "json" && { "content-type": JSON_TYPE }),
    ...reply.headers,
  };
  const bytes = encodeAsLabelled(text, headers["content-type"]);
  return { ...reply, headers, bodyType: bytes ? "base64" : "text", body: bytes ? fromUint8Array(bytes) : text };
}

export const ALREADY_ANSWERED = "The call was already answered, so this answer was not sent.";

export const respond = defineStep({
  kind: "respond",
  label: "Respond",
  description: "Answer the webhook call or the form now, and go on",
  icon: { shape: Reply, tone: "info" },
  group: "Connect",
  tiedToFlow: "answers the caller",
  keywords: ["reply", "response", "webhook", "answer", "file", "download", "form", "return", "redirect"],
  config: z.object({
    status: field(z.union([z.number(), z.string()]).default(200), {
      label: "Status",
      control: "template",
      placeholder: "200",
    }),
    bodyType: field(z.enum(["json", "text", "file", "base64"]).default("json"), {
      label: "Body type",
      control: "select",
      options: optionsOf({ json: "JSON", text: "Text", file: "File", base64: "Bytes, from Base64" }),
    }),
    body: field(jsonSchema.default("{{last_output}}"), { label: "Body", control: "template-body" }),
    headers: field(jsonObjectSchema.default({}), { label: "Headers", control: "template-pairs" }),
  }),
  initial: (flow): JsonObject => (flow.steps.at(-1)?.kind === "write-file" ? { bodyType: "file" } : {}),
  reach: () => [],
  summary: ({ status, bodyType }) => `${status} · ${bodyType}`,
  check({ status, headers, bodyType, body }, flow) {
    const trigger = triggerConfigOf(flow);
    const isWrong = !String(status).includes("{{") && !isStatus(Number(status));
    return [
      ...problemIf(isWrong && statusMessage(String(status)), {
        code: "INVALID_SETTING",
        field: "status",
        severity: "fatal",
      }),
      ...headerProblems(headers),
      ...(bodyType === "json" ? jsonBodyProblems(body) : []),
      ...problemIf(bodyType === "base64" && !String(body).includes("{{") && !isBase64(body) && NOT_BASE64, {
        code: "INVALID_SETTING",
        field: "body",
        severity: "error",
      }),
      ...problemIf(
        !hasWaitingCaller(trigger) &&
          "No caller waits for this answer: the trigger is not a webhook that waits, or a form.",
        { code: "NOBODY_WAITS", severity: "warning" },
      ),
    ];
  },
  passesOn: true,
  sends(config, scope) {
    const { status, headers, body } = fillReply(config, scope);
    return { status, headers, body };
  },
  async run({ config, scope, host, report }) {
    const { bodyType } = config;
    const { status, headers, body, text } = fillReply(config, scope);
    if (!isStatus(Number(status))) throw stepError("config", statusMessage(status.slice(0, 50)));
    assertFits(body, host.limits, "The response");
    if (bodyType === "base64" && !isBase64(body)) throw stepError("config", NOT_BASE64);
    if (bodyType === "file") await sizeOf(host.files, body as FileValue);
    if (bodyType === "json" && isFile(body) && isStored(body)) report.warnings.push(ONLY_AN_ID);
    const isFirst = host.respond(asWritten({ status: Number(status), headers, bodyType, body }, text));
    if (!isFirst) report.warnings.push(ALREADY_ANSWERED);
    return { output: scope.lastOutput };
  },
});
