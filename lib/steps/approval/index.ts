import { UserCheck } from "lucide";
import { z } from "zod";
import { choicesOf, formFault, formFieldSchema, type FormField } from "@/lib/flow/form";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillText, fillValue } from "@/lib/flow/template";
import { awaitAnswer, timedOut, TIMEOUT_PORT, timeoutField } from "../answer";
import { defineStep } from "../define-step";
import { durationProblems, fillDuration } from "../duration";
import { field, optionsOf } from "../field";
import { problemIf } from "../problems";

export type Verdict = { approved: boolean; values: JsonObject; by: string | null; at: string };

const NO_FILES = "An approval cannot ask for a file. A form trigger can.";

export const approvalConfig = z.object({
  title: field(z.string().default(""), {
    label: "Title",
    control: "template",
    placeholder: "Refund {{input.amount}} to {{input.customer}}?",
  }),
  message: field(z.string().default(""), { label: "Message", control: "template-text", help: "Plain text." }),
  fields: field(z.array(formFieldSchema).default([]), {
    label: "Fields",
    control: "template-form",
    help: "What to ask for beside yes or no. The answers are in the output's values.",
  }),
  timeoutMs: timeoutField,
  approvers: field(z.enum(["anyone", "members"]).default("anyone"), {
    label: "Who may answer",
    control: "select",
    options: optionsOf({ anyone: "Anyone with the link", members: "Members" }),
    help: "A member of the project must sign in first.",
  }),
});

function fillField({ label, options, ...field }: FormField, scope: Scope): FormField {
  const filled = { ...field, ...(label && { label: fillText(label, scope) }) };
  if (field.type !== "select") return filled;
  const list = fillValue(typeof options === "string" ? options.trim() : (options ?? []), scope);
  if (Array.isArray(list) && list.length > 0) return { ...filled, options: list.map((option) => jsonToText(option)) };
  throw stepError("config", `The options of "${field.name}" must be a list with something in it.`);
}

const SAMPLE_TIME = "2030-01-31T09:00:00.000Z";
const SAMPLES: JsonObject = { number: 1, checkbox: false, email: "name@example.com", date: SAMPLE_TIME.slice(0, 10) };
const sampleValue = (field: FormField) => SAMPLES[field.type] ?? choicesOf(field)[0] ?? "Sample";

export const approval = defineStep({
  kind: "approval",
  label: "Approval",
  description: "Wait for a person to approve or reject",
  icon: { shape: UserCheck, tone: "info" },
  group: "Wait",
  keywords: ["approve", "human in the loop", "review", "sign off", "confirm", "ask"],
  config: approvalConfig,
  ports: () => ["approved", "rejected", TIMEOUT_PORT],
  failurePort: "rejected",
  reach: () => [],
  summary: ({ title }) => title || "No title yet",
  check: ({ fields, timeoutMs }) => [
    ...durationProblems(timeoutMs, "timeoutMs"),
    ...problemIf(formFault(fields, ["approved"]) ?? (fields.some(({ type }) => type === "file") && NO_FILES), {
      code: "INVALID_SETTING",
      field: "fields",
      severity: "fatal",
    }),
  ],
  suspends: () => "waits for an approval",
  hasLink: true,
  sampleOutput: ({ fields }): Verdict => ({
    approved: true,
    values: Object.fromEntries(fields.map((one) => [one.name, sampleValue(one)])),
    by: null,
    at: SAMPLE_TIME,
  }),
  async run(context) {
    const { config, scope } = context;
    const forMs = fillDuration(config.timeoutMs, scope);
    const question = {
      title: fillText(config.title, scope),
      message: fillText(config.message, scope),
      fields: config.fields.map((one) => fillField(one, scope)),
      approvers: config.approvers,
    };
    const ended = await context.call(awaitAnswer, { forMs, question });
    if ("answer" in ended)
      return { output: ended.answer, port: valueAt(ended.answer, ["approved"]) === true ? "approved" : "rejected" };
    return timedOut(context, forMs, { approved: false, values: {}, by: null, at: ended.expiredAt } satisfies Verdict);
  },
});
