import { createRequire } from "node:module";
import type { Logger } from "pino";
import type { RunSummary } from "@/lib/sdk";
import { outageOf } from "./outage";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

// While the database is away, every request and every retry meets the same fault.
const SAME_OUTAGE_MS = 10_000;

let lowest: LogLevel = "info";
let hidden: string[] = [];
let logger: Logger | undefined;
const outagesLoggedAtMs = new Map<string, number>();

/** No line will hold any of `secrets`, whatever error quotes them. */
export function configureLog(level: LogLevel, secrets: string[]): void {
  lowest = level;
  hidden = secrets.map((secret) => JSON.stringify(secret).slice(1, -1));
}

/** Loaded with the first line, which keeps it out of start-up. */
function createLogger(): Logger {
  const { pino } = createRequire(import.meta.url)("pino") as { pino: typeof import("pino").pino };
  return pino(
    {
      level: "debug",
      timestamp: () => `,"time":"${new Date().toISOString()}"`,
      formatters: { level: (level) => ({ level }) },
    },
    // The console ignores a full disk and a closed pipe, which must not stop the server.
    { write: (line) => console.error(hidden.reduce((text, secret) => text.replaceAll(secret, "***"), line.trimEnd())) },
  );
}

/** One line of JSON on standard error. Give ids and codes, never a run's data. */
export function log(level: LogLevel, text: string, fields: object = {}): void {
  if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(lowest)) (logger ??= createLogger())[level](fields, text);
}

/** An error's other fields, and all but the last line of a message of Prisma's, can hold the data that was written. */
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: typeof error === "string" ? error : typeof error };
  const { name, message, stack = "", code, cause } = error as NodeJS.ErrnoException;
  return {
    name,
    code,
    message: name.startsWith("Prisma") ? message.trim().split("\n").at(-1) : message,
    stack: stack.match(/(?<=^ {4}at ).+/gm),
    ...(cause instanceof Error && { cause: cause.message }),
  };
}

/** Reports a fault of the server's own, which no caller is told about in full. */
export function logFault(doing: string, error: unknown): void {
  const outage = outageOf(error);
  if (outage) {
    if (performance.now() - (outagesLoggedAtMs.get(outage) ?? -Infinity) < SAME_OUTAGE_MS) return;
    outagesLoggedAtMs.set(outage, performance.now());
  }
  log("error", `Failed while ${doing}.${outage ? ` ${outage}` : ""}`, { error: describe(error) });
}

export const logNotice = (text: string): void => log("warn", text);

/** A step's message may quote a run's data, so it stays in the run. */
export function logRunEnd({ id: runId, flowId, source, status, durationMs, error }: RunSummary): void {
  const level = status === "failed" && source !== "manual" ? "info" : "debug";
  log(level, "A run ended.", { runId, flowId, source, status, durationMs, step: error?.step, reason: error?.reason });
}
