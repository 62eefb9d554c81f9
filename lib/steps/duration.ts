import { z } from "zod";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { DAY_MS, MAX_WAIT_MS } from "@/lib/flow/waiting";
import type { ConfigProblem } from "./define-step";
import { problemIf } from "./problems";

/** Milliseconds, or a template that gives them. */
export const durationSchema = z.union([z.number(), z.string()]);
type Duration = z.infer<typeof durationSchema>;

export const TIME_UNITS = { second: 1000, minute: 60_000, hour: 3_600_000, day: DAY_MS };
export type TimeUnit = keyof typeof TIME_UNITS;

/** The largest unit of which the duration is a whole number. */
export const unitOf = (ms: number): TimeUnit =>
  (["day", "hour", "minute"] as const).find((unit) => ms % TIME_UNITS[unit] === 0) ?? "second";

export function describeDuration(duration: Duration): string {
  if (typeof duration === "string") return `${duration} ms`;
  const count = duration / TIME_UNITS[unitOf(duration)];
  return `${count} ${unitOf(duration)}${count === 1 ? "" : "s"}`;
}

export const TOO_LONG = "A step can wait for a year at most.";

const toNumber = (given: unknown) =>
  typeof given === "number" || typeof given === "bigint" || (typeof given === "string" && given.trim())
    ? Number(given)
    : Number.NaN;

function faultOf(given: unknown): string | undefined {
  if (!Number.isNaN(toNumber(given))) return toNumber(given) > MAX_WAIT_MS ? TOO_LONG : undefined;
  return `A duration is a number of milliseconds, and this is ${stringifyJson(given).slice(0, 100)}.`;
}

export const isTemplate = (setting: unknown): boolean => typeof setting === "string" && setting.includes("{{");

export const durationProblems = (duration: Duration | undefined, field: string): ConfigProblem[] =>
  problemIf(duration !== undefined && !isTemplate(duration) && faultOf(duration), {
    code: "INVALID_SETTING",
    field,
    severity: "fatal",
  });

/** One that is negative has passed already. */
export function fillDuration(duration: Duration, scope: Scope): number {
  const given = fillValue(typeof duration === "string" ? duration.trim() : duration, scope);
  const fault = faultOf(given);
  if (fault) throw stepError("config", fault);
  return Math.max(0, Math.ceil(toNumber(given)));
}
