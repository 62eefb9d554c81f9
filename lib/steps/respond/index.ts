import { Reply } from "lucide";
import { z } from "zod";
import type { Json, JsonObject } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import { jsonToText } from "@/lib/flow/json-text";
import { jsonObjectSchema, jsonSchema } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { fillHeaders, fillJson } from "@/lib/flow/template-http";
import { defineStep } from "../define-step";
import { field, optionsOf } from "../field";
import { headerProblems, jsonBodyProblems } from "../message-problems";
import { problemIf } from "../problems";
import { triggerConfigOf } from "../trigger";

const isStatus = (status: number) => Number.isInteger(status) && status >= 200 && status <= 599;
const statusMessage = (status: string) => `The status must be a number from 200 to 599, and is ${status}.`;

const isBase64 = (body: Json) => typeof body === "string" && /^[\w+/\s-]*[=\s]*$/.test(body);
const NOT_BASE64 = "The body is not base64 text. Give a file's base64 field, or choose another body type.";

const fillReply = (config: { status: Json; headers: JsonObject; bodyType: string; body: Json }, scope: Scope) => ({
  status: jsonToText(fillValue(config.status, scope)),
  headers: fillHeaders(config.headers, scope),
  body: config.bodyType === "json" ? fillJson(config.body, scope) : fillValue(config.body, scope),
});

export const respond = defineStep({
  kind: "respond",
  label: "Respond",
  description: "Answer the webhook call now, and go on",
  icon: { shape: Reply, tone: "info" },
  keywords: ["reply", "response", "webhook", "answer", "file"],
  config: z.object({
    status: field(z.union([z.number(), z.string()]).default(200), {
      label: "Status",
      control: "template",
      placeholder: "200",
    }),
    bodyType: field(z.enum(["json", "text", "base64"]).default("json"), {
      label: "Body type",
      control: "select",
      options: optionsOf({ json: "JSON", text: "Text", base64: "File, from base64" }),
    }),
    body: field(jsonSchema.default("{{last_output}}"), { label: "Body", control: "template-body" }),
    headers: field(jsonObjectSchema.default({}), { label: "Headers", control: "template-pairs" }),
  }),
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
        (trigger.type !== "webhook" || trigger.respond !== "wait") &&
          "No caller waits for this answer: the trigger is not a webhook that waits.",
        { code: "NOBODY_WAITS", severity: "warning" },
      ),
    ];
  },
  passesOn: true,
  sends: (config, scope) => fillReply(config, scope),
  run({ config, scope, host, report }) {
    const { bodyType } = config;
    const { status, headers, body } = fillReply(config, scope);
    if (!isStatus(Number(status))) throw stepError("config", statusMessage(status.slice(0, 50)));
    assertFits(body, host.limits, "The response");
    if (bodyType === "base64" && !isBase64(body)) throw stepError("config", NOT_BASE64);
    const isFirst = host.respond({ status: Number(status), headers, bodyType, body });
    if (!isFirst) report.warnings.push("The call was already answered, so this answer was not sent.");
    return { output: scope.lastOutput };
  },
});
