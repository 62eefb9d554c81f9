import { Zap } from "lucide";
import { Cron } from "croner";
import { targets } from "@/lib/actions/targets";
import { triggerOf } from "@/lib/flow/graph";
import type { Graph } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { defineStep, type ConfigProblem } from "../define-step";
import { problemIf } from "../problems";
import { triggerConfig, type TriggerConfig } from "./config";
import { describeSchedule } from "./schedule";

export const triggerConfigOf = (flow: Graph): TriggerConfig => triggerConfig.parse(triggerOf(flow)?.config ?? {});

/** The next times that a schedule comes due. Throws if it cannot be read. */
export const nextTimes = (cron: string, timeZone: string, count: number, after = new Date()): Date[] =>
  new Cron(cron.trim(), { timezone: timeZone }).nextRuns(count, after);

const invalid = (field: string, message: string | false | undefined) =>
  problemIf(message, { code: "INVALID_SETTING", field, severity: "error" });

function scheduleProblems({ cron, timeZone }: TriggerConfig): ConfigProblem[] {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    return invalid("timeZone", `"${timeZone}" is not a time zone. Use a name such as Europe/Lisbon.`);
  }
  if (!cron.trim()) return invalid("cron", "Give the schedule as a cron expression, such as 0 9 * * *.");
  try {
    return invalid("cron", nextTimes(cron, timeZone, 1).length === 0 && `The schedule "${cron}" never comes due.`);
  } catch (error) {
    return invalid("cron", `The schedule cannot be read: ${messageOf(error).replace(/^CronPattern: /, "")}`);
  }
}

function webhookProblems({ path = "", methods, auth }: TriggerConfig): ConfigProblem[] {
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
    ...invalid("auth", auth?.secret === "" && "Choose the secret that calls are checked against."),
  ];
}

const TYPES = {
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
  description: "Start by hand, on a webhook call or on a schedule",
  icon: { shape: Zap, tone: "success" },
  keywords: ["start", "webhook", "schedule", "cron", "manual"],
  isPure: true,
  config: triggerConfig,
  reach: ({ type, auth }) => (type === "webhook" ? targets("secret", auth?.secret) : []),
  summary: (config) => TYPES[config.type].summary(config),
  check: (config) => TYPES[config.type].check(config),
  run: ({ scope }) => ({ output: scope.input }),
});
