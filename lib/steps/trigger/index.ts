import { Zap } from "lucide";
import { targets } from "@/lib/actions/targets";
import { formFault } from "@/lib/flow/form";
import { triggerOf } from "@/lib/flow/graph";
import type { Graph } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { defineStep, type ConfigProblem } from "../define-step";
import { problemIf, timeZoneFault } from "../problems";
import { triggerConfig, type TriggerConfig } from "./config";
import { nextTimes, unevenStep } from "./cron";
import { originFault } from "./origins";
import { triggerOutput } from "./output";
import { describeSchedule } from "./schedule";

export const triggerConfigOf = (flow: Graph): TriggerConfig => triggerConfig.parse(triggerOf(flow)?.config ?? {});

/** Whether whoever starts it waits for what a Respond step says. */
export const hasWaitingCaller = ({ type, respond }: TriggerConfig): boolean =>
  type === "form" || type === "chat" || (type === "webhook" && respond === "wait");

const invalid = (field: string, message: string | false | undefined) =>
  problemIf(message, { code: "INVALID_SETTING", field, severity: "error" });

function scheduleProblems({ cron, timeZone }: TriggerConfig): ConfigProblem[] {
  const zoneFault = timeZoneFault(timeZone);
  if (zoneFault) return invalid("timeZone", zoneFault);
  if (!cron.trim()) return invalid("cron", "Give the schedule as a cron expression, such as 0 9 * * *.");
  try {
    if (nextTimes(cron, timeZone, 1).length === 0) return invalid("cron", `The schedule "${cron}" never comes due.`);
    return problemIf(unevenStep(cron), { code: "UNEVEN_SCHEDULE", field: "cron", severity: "warning" });
  } catch (error) {
    return invalid("cron", `The schedule cannot be read: ${messageOf(error).replace(/^CronPattern: /, "")}`);
  }
}

function webhookProblems({ path = "", methods, auth, allowedOrigins }: TriggerConfig): ConfigProblem[] {
  const oddPart = path
    .trim()
    .split("/")
    .find((part) => !/^(:[A-Za-z_]\w*|[\p{L}\p{N}_.~-]*)$/u.test(part) || /^\.+$/.test(part));
  return [
    ...invalid(
      "path",
      oddPart !== undefined &&
        `"${oddPart}" cannot be part of a path. Use letters, digits and - _ . ~, or a parameter such as :id.`,
    ),
    ...invalid("methods", methods.length === 0 && "Choose at least one method."),
    ...invalid("allowedOrigins", allowedOrigins.map(originFault).find(Boolean)),
    ...invalid("auth", auth?.secret === "" && "Choose the secret that calls are checked against."),
  ];
}

function pageProblems({ path = "", type }: TriggerConfig): ConfigProblem[] {
  const oddPart = path
    .trim()
    .split("/")
    .find((part) => !/^[\p{L}\p{N}_.~-]*$/u.test(part) || /^\.+$/.test(part));
  return invalid(
    "path",
    oddPart !== undefined && `"${oddPart}" cannot be part of a ${type}'s path. Use letters, digits and - _ . ~.`,
  );
}

function formProblems(config: TriggerConfig): ConfigProblem[] {
  const { fields } = config;
  const unlisted = fields.find(({ type, options }) => type === "select" && typeof options === "string");
  return [
    ...pageProblems(config),
    ...invalid("fields", formFault(fields) ?? (unlisted && `The options of "${unlisted.name}" must be a list.`)),
  ];
}

const TYPES = {
  form: {
    summary: ({ title, path }: TriggerConfig) => `Form · ${title || path || "no title yet"}`,
    check: formProblems,
  },
  chat: {
    summary: ({ title, path }: TriggerConfig) => `Chat · ${title || path || "no title yet"}`,
    check: pageProblems,
  },
  manual: { summary: () => "Run by hand", check: () => [] },
  webhook: {
    summary: ({ methods, path }: TriggerConfig) => `${methods.join(", ")} ${path || "webhook"}`,
    check: webhookProblems,
  },
  schedule: {
    summary: ({ cron, timeZone }: TriggerConfig) =>
      cron ? `${describeSchedule(cron)} · ${timeZone}` : "No schedule yet",
    check: scheduleProblems,
  },
};

export const trigger = defineStep({
  kind: "trigger",
  label: "Trigger",
  description: "Start by hand, on a webhook call, from a form or a chat, or on a schedule",
  icon: { shape: Zap, tone: "success" },
  group: "Start",
  keywords: [
    "start",
    "webhook",
    "form",
    "chat",
    "upload",
    "schedule",
    "cron",
    "manual",
    "timer",
    "daily",
    "hourly",
    "every",
  ],
  isPure: true,
  tiedToFlow: "starts the run",
  config: triggerConfig,
  reach: ({ type, auth }) => (type === "webhook" ? targets("secret", auth?.secret) : []),
  summary: (config) => TYPES[config.type].summary(config),
  check: (config) => TYPES[config.type].check(config),
  run: ({ config, scope }) => ({ output: triggerOutput(config, scope) }),
});
