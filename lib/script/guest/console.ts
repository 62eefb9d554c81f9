import { cutAt } from "@/lib/flow/cut-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { MAX_LOG_LINES } from "@/lib/script/job";
import { encodeValueNow } from "@/lib/script/values/encode";
import { preview } from "@/lib/script/value-preview";

const MAX_LINE_LENGTH = 10_000;

/** Strings as they are and objects as JSON. An object far longer than `length` is only begun. */
function formatArgument(value: unknown, length: number): string {
  if (typeof value === "string") return value;
  if (typeof value === "object" && value !== null && !(value instanceof Error || value instanceof Promise)) {
    try {
      const json = encodeValueNow(value, {
        outputBytes: length,
        jsonDepth: DEFAULT_SIZE_LIMITS.jsonDepth,
        onlyLooks: true,
      });
      if (json !== undefined) return json;
    } catch {
      // Logging never fails a script: what is too large, or has a getter that throws, gets the cautious form.
    }
  }
  return preview(value, length + 1);
}

/** Fills `%s`, `%d` and the like as Node.js does, and gives the arguments that are left. */
function fillFormat([format, ...rest]: unknown[], length: number): unknown[] {
  if (typeof format !== "string" || rest.length === 0 || !format.includes("%")) return [format, ...rest];
  const filled = format.replace(/%([%sdifjoOc])/g, (whole, letter: string) => {
    if (letter === "%") return "%";
    if (rest.length === 0) return whole;
    const value = rest.shift();
    if (letter === "c") return "";
    if (letter === "j" && typeof value === "string") return JSON.stringify(value);
    if (!"dif".includes(letter) || typeof value === "bigint") return formatArgument(value, length);
    const text = value instanceof Date ? `${value.getTime()}` : formatArgument(value, length);
    if (letter === "d") return `${Number(typeof value === "boolean" || value === null ? value : text)}`;
    return `${letter === "i" ? parseInt(text) : parseFloat(text)}`;
  });
  return [filled, ...rest];
}

export const formatLine = (args: unknown[], length: number): string =>
  (args.length ? fillFormat(args, length) : args).map((value) => formatArgument(value, length)).join(" ");

/** Keeps the log within its limits. A line past them is not even formatted. */
export function createLog(write: (level: string, text: string) => void, warn: (text: string) => void) {
  let count = 0;
  return (level: string, args: unknown[]): void => {
    if (++count > MAX_LOG_LINES) {
      if (count === MAX_LOG_LINES + 1) warn(`The log was cut after ${MAX_LOG_LINES} lines.`);
      return;
    }
    const text = formatLine(args, MAX_LINE_LENGTH);
    if (text.length <= MAX_LINE_LENGTH) return write(level, text);
    write(level, cutAt(text, MAX_LINE_LENGTH));
  };
}

/** `level` is the method's name. `isOutput` tells standard output from standard error, as Node.js does. */
export function createConsole(write: (level: string, args: unknown[], isOutput: boolean) => void) {
  const counts = new Map<unknown, number>();
  const startsMs = new Map<unknown, number>();
  const method =
    (level: string, isOutput: boolean) =>
    (...args: unknown[]) =>
      write(level, args, isOutput);
  const group = (...args: unknown[]) => void (args.length && write("group", args, true));
  const elapsed = (level: string, label: unknown, args: unknown[]) => {
    const startMs = startsMs.get(label);
    if (startMs !== undefined) write(level, [`${String(label)}: ${Date.now() - startMs} ms`, ...args], true);
  };
  return {
    log: method("log", true),
    info: method("info", true),
    debug: method("debug", true),
    warn: method("warn", false),
    error: method("error", false),
    trace: method("trace", false),
    dir: (value: unknown) => write("dir", [value], true),
    table: (value: unknown) => write("table", [value], true),
    assert: (condition: unknown, ...args: unknown[]) =>
      void (condition || write("assert", [`Assertion failed${args.length ? ":" : ""}`, ...args], false)),
    count(label: unknown = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      write("count", [`${String(label)}:`, counts.get(label)], true);
    },
    countReset: (label: unknown = "default") => void counts.delete(label),
    time: (label: unknown = "default") => void startsMs.set(label, Date.now()),
    timeLog: (label: unknown = "default", ...args: unknown[]) => elapsed("timeLog", label, args),
    timeEnd(label: unknown = "default") {
      elapsed("timeEnd", label, []);
      startsMs.delete(label);
    },
    group,
    groupCollapsed: group,
    // The log is flat and keeps every line.
    groupEnd() {},
    clear() {},
  };
}
