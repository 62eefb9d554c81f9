import { withReason } from "@/lib/script/errors/thrown";
import { createConsole, createLog, formatLine } from "@/lib/script/guest/console";
import type { LookAhead } from "@/lib/script/guest/look-ahead";
import { MAX_DELAY_MS } from "@/lib/script/guest/timers";
import { defineHidden } from "@/lib/script/guest/web/define";
import { toolFunctionName } from "@/lib/script/tool-name";
import { acceptBigIntsInJson } from "@/lib/script/values/big-integers";
import type { GuestHeader } from "../../wire";
import { blockStandardStreams, send, writeAll } from "./events";
import type { NodeLeftovers } from "./leftovers";

const refuseTool = (tool: string, name: string) => async () => {
  const advice = `Add \`import { tools } from "runnel"\`, and call tools.${name}.`;
  throw withReason("config", new Error(`The tool "${tool}" is not a global in a container. ${advice}`));
};

interface Surroundings {
  warn(text: string): void;
  lookAhead: LookAhead;
  setTimeout: NodeLeftovers["setTimeout"];
  collections: object;
}

/** Adds what scripts have on every runtime to what Node.js has. */
export function installGlobals(
  { source, limits, features, tools }: GuestHeader,
  { warn, lookAhead, setTimeout, collections }: Surroundings,
): void {
  const log = createLog((level, text) => lookAhead.show(() => send("log", { level, text })), warn);
  const write = (level: string, args: unknown[], isOutput: boolean) =>
    isOutput && source.value.prints ? writeAll(1, `${formatLine(args, limits.outputBytes)}\n`) : log(level, args);
  // A library can use up the usual ten frames before the script's own line is reached.
  Error.stackTraceLimit = 50;
  acceptBigIntsInJson();
  blockStandardStreams();
  // Changed in place, so that `require("console")` writes to the log too.
  Object.assign(console, createConsole(write));
  defineHidden(globalThis, {
    collections,
    log: (...args: unknown[]) => log("log", args),
    sleep: (ms: unknown) =>
      new Promise((resolve) => setTimeout(resolve, Math.min(Number(ms) || 0, features.maxSleepMs ?? MAX_DELAY_MS))),
  });
  for (const tool of tools) {
    const name = toolFunctionName(tool);
    if (!(name in globalThis)) defineHidden(globalThis, { [name]: refuseTool(tool, name) });
  }
}
