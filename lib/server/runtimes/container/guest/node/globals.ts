import { withReason } from "@/lib/script/errors/thrown";
import { createConsole, createLog, formatLine } from "@/lib/script/guest/console";
import { defineHidden } from "@/lib/script/guest/web/define";
import { toolFunctionName } from "@/lib/script/tool-name";
import { acceptBigIntsInJson } from "@/lib/script/values/big-integers";
import type { GuestHeader } from "../../wire";
import { blockStandardStreams, send, writeAll } from "./events";

const MAX_SLEEP_MS = 5000;

const refuse = (what: string) => async () => {
  throw withReason("config", new Error(`${what} cannot be called in a container. Use "quickjs" or "v8".`));
};

/** Adds what scripts have on every runtime to what Node.js has. */
export function installGlobals({ source, limits, tools }: GuestHeader, warn: (text: string) => void): void {
  const log = createLog((level, text) => send("log", { level, text }), warn);
  const write = (level: string, args: unknown[], isOutput: boolean) =>
    isOutput && source.value.prints ? writeAll(1, `${formatLine(args, limits.outputBytes)}\n`) : log(level, args);
  // A library can use up the usual ten frames before the script's own line is reached.
  Error.stackTraceLimit = 50;
  acceptBigIntsInJson();
  blockStandardStreams();
  // Changed in place, so that `require("console")` writes to the log too.
  Object.assign(console, createConsole(write));
  defineHidden(globalThis, {
    collections: new Proxy({}, { get: () => refuse("Collections") }),
    log: (...args: unknown[]) => log("log", args),
    sleep: (ms: unknown) => new Promise((resolve) => setTimeout(resolve, Math.min(Number(ms) || 0, MAX_SLEEP_MS))),
  });
  for (const tool of tools) {
    const name = toolFunctionName(tool);
    if (!(name in globalThis)) defineHidden(globalThis, { [name]: refuse(`The tool "${tool}"`) });
  }
}
