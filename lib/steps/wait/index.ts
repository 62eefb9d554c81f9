import { Hourglass } from "lucide";
import { z } from "zod";
import type { JsonObject } from "@/lib/flow/json";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillText } from "@/lib/flow/template";
import { MAX_WAIT_MS, SUSPEND_FROM_MS } from "@/lib/flow/waiting";
import { defineStep } from "../define-step";
import { describeDuration, durationProblems, durationSchema, fillDuration, isTemplate, TOO_LONG } from "../duration";
import { field } from "../field";
import { problemIf } from "../problems";

const waitConfig = z.object({
  delayMs: field(durationSchema.optional(), { label: "Wait for", control: "template-duration", help: "Up to a year." }),
  until: field(z.string().optional(), {
    label: "Until",
    control: "template",
    help: "An ISO time with its zone, or a date, which begins at midnight UTC. A time in the past goes on at once.",
    placeholder: "{{input.dueAt}}",
  }),
});
type WaitConfig = z.infer<typeof waitConfig>;

// Without a zone, the server's own would decide.
const timeSchema = z.union([
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
  z.iso.date(),
]);
/** Python and PostgreSQL put a space before the time, and many APIs write an offset as +0100 or +01. */
const toStrictIso = (time: string) =>
  time
    .trim()
    .replace(" ", "T")
    .replace(/(T[\d:.]+[+-]\d\d)(\d\d)?$/, (_, start, minutes = "00") => `${start}:${minutes}`);
const timeFault = (time: string) =>
  !timeSchema.safeParse(toStrictIso(time)).success &&
  `"${time.slice(0, 100)}" is not an ISO time with its zone, such as 2030-01-31T09:00:00+01:00.`;

function delayOf({ delayMs = 0, until }: WaitConfig, scope: Scope): number {
  if (!until) return fillDuration(delayMs, scope);
  const time = fillText(until, scope);
  const leftMs = Date.parse(toStrictIso(time)) - Date.now();
  const fault = timeFault(time) || (leftMs > MAX_WAIT_MS && TOO_LONG);
  if (fault) throw stepError("config", fault);
  return Math.max(0, leftMs);
}

export const wait = defineStep({
  kind: "wait",
  label: "Wait",
  description: "Pause for a while, or until a time",
  icon: { shape: Hourglass, tone: "info" },
  group: "Wait",
  keywords: ["delay", "sleep", "pause", "later", "timer", "remind"],
  config: waitConfig,
  reach: () => [],
  summary({ delayMs, until }) {
    if (until) return `Until ${until}`;
    return delayMs === undefined ? "No time yet" : describeDuration(delayMs);
  },
  check: ({ delayMs, until }) => [
    ...problemIf(delayMs === undefined && !until && "Say how long to wait, or until when.", {
      code: "MISSING_SETTING",
      field: "delayMs",
      severity: "fatal",
    }),
    ...durationProblems(delayMs, "delayMs"),
    ...problemIf(
      until &&
        (delayMs === undefined
          ? !isTemplate(until) && timeFault(until)
          : "A wait takes a duration or a time, not both."),
      { code: "INVALID_SETTING", field: "until", severity: "fatal" },
    ),
  ],
  suspends: ({ delayMs }) => (Number(delayMs) < SUSPEND_FROM_MS ? undefined : "may wait ten seconds or more"),
  onlyWaitsForTime: true,
  passesOn: true,
  sends: ({ delayMs = 0, until }, scope): JsonObject =>
    until ? { until: fillText(until, scope) } : { delayMs: fillDuration(delayMs, scope) },
  async run({ config, scope, pause }) {
    await pause(delayOf(config, scope));
    return { output: scope.lastOutput };
  },
});
