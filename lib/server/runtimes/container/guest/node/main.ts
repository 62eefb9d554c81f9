// The guest program for JavaScript and TypeScript. It runs one script and exits.
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import type { Failure } from "@/lib/flow/failure";
import type { JsonObject } from "@/lib/flow/json";
import { failure, StepError, stepError } from "@/lib/flow/step-error";
import { locateThrown } from "@/lib/script/errors/locate";
import { describeThrown } from "@/lib/script/errors/thrown";
import { finish } from "@/lib/script/guest/finish";
import { createInvocation } from "@/lib/script/guest/invoke";
import { createLookAhead } from "@/lib/script/guest/look-ahead";
import { withItems } from "@/lib/script/guest/n8n";
import { defineNames } from "@/lib/script/guest/names";
import { defineHidden } from "@/lib/script/guest/web/define";
import { createPreparer, type Prepared } from "@/lib/script/prepare";
import { SCRIPT_FILE, type Frame, type ScriptFunction } from "@/lib/script/prepare/frame";
import { mayCallOut } from "@/lib/script/prepare/may-call";
import { n8nNeeds } from "@/lib/script/prepare/n8n";
import { parseMarked } from "@/lib/flow/json-integers";
import { markBigIntegers } from "@/lib/script/values/big-integers";
import { encodeValue, encodeValueNow } from "@/lib/script/values/encode";
import type { GuestHeader } from "../../wire";
import { createCall, createRunnel } from "./bridge";
import { compilerFor } from "./compiler";
import { send, sendJson } from "./events";
import { installGlobals } from "./globals";
import { receiveJob } from "./hand-over";
import { createLeftovers } from "./leftovers";
import { createModules } from "./modules";
import { installNetwork } from "./network";

const MAX_WARNINGS = 20;
const STUCK = "The script would never finish: it awaits a promise that nothing is left to resolve or reject.";

const { setImmediate } = globalThis;
const exit = process.exit.bind(process);
const warnings = new Set<string>();
const warn = (text: string) => void (warnings.size < MAX_WARNINGS && warnings.add(text));
let countFetches = () => 0;
let cpuAtStartMs: number | undefined;
let hasEnded = false;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function start(): void {
  const [, kilobytes = 0] = /^RssAnon:\s+(\d+)/m.exec(readFileSync("/proc/self/status", "utf8")) ?? [];
  send("started", { memoryBytes: Number(kilobytes) * 1024, cpuMs: (cpuAtStartMs = cpuMs()) });
}

function end(error?: Failure, valueJson?: string): void {
  if (hasEnded) return;
  hasEnded = true;
  if (valueJson !== undefined) sendJson("value", valueJson);
  const cpuTimeMs = cpuAtStartMs === undefined ? 0 : cpuMs() - cpuAtStartMs;
  send("done", { error, warnings: [...warnings], cpuTimeMs, fetchCount: countFetches() });
  exit(0);
}

async function openImports({ imports }: Prepared, load: Frame["load"], opened: object[]): Promise<void> {
  for (const { specifier, names, line, column } of imports) {
    const namespace = await load(specifier).catch((thrown: unknown) => {
      const { reason, message } = describeThrown(thrown);
      throw stepError(reason, message, { line, column });
    });
    const missing = names.find((name) => !(name in namespace));
    if (missing) throw stepError("library", `"${specifier}" has no export named "${missing}".`, { line, column });
    opened.push(namespace);
  }
}

async function run(header: GuestHeader, namesJson: string, script: Prepared): Promise<void> {
  const { source, limits, features } = header;
  const encoding = { ...limits, warn, alreadyRead: new Map() };
  const mayCall = mayCallOut(script, header);
  const lookAhead = createLookAhead();
  const leftovers = createLeftovers(lookAhead, onUncaught);
  const call = createCall(header, leftovers);
  const runnel = createRunnel({ call, tools: header.tools, features: header.features }, leftovers);
  const { load, globals } = createModules(runnel);
  /** What each promise that has no handler rejected with. */
  const unhandled = new Map<Promise<unknown>, unknown>();
  const imports: object[] = [];
  let onIdle: (() => void) | undefined;
  // A script that prints is a whole program, so its timers and requests finish too.
  const settle = () =>
    new Promise<void>((resolve) => (source.value.prints ? (onIdle = resolve) : setImmediate(resolve)));
  const invocation = createInvocation(
    {
      imports,
      load,
      returning: (value) => value,
    },
    settle,
    warn,
  );
  const locate = (thrown: unknown) =>
    thrown instanceof StepError ? thrown.failure : locateThrown(invocation.describe(thrown), script, source.language);
  /** In a script that can call out, an error that nothing handles may stand for a call that failed or was never made. */
  function reportStray(opening: string, thrown: unknown, isFatal = mayCall) {
    const error = locate(thrown);
    if (isFatal) end(error);
    else warn(`${opening}${error.line ? ` on line ${error.line}` : ""}: ${error.message}`);
  }
  function onUncaught(thrown: unknown) {
    reportStray("Error in a timer or callback", thrown, mayCall && lookAhead.aheadMs() === 0);
  }
  function judgeUnhandled() {
    for (const reason of unhandled.values()) reportStray("Unhandled rejection", reason);
  }

  let frame: Frame | undefined;
  /** `process.exit(0)` ends a script early, with the value that it has assigned by then. */
  function onExit(status: number) {
    if (status !== 0) return end(failure("exception", `The script exited with status ${status}.`));
    judgeUnhandled();
    let value: unknown;
    try {
      value = frame?.variable?.();
      end(undefined, encodeValueNow(value, encoding));
    } catch (thrown) {
      // A variable whose declaration was not reached has no value.
      end(value === undefined ? undefined : locate(thrown));
    }
  }

  process.on("unhandledRejection", (reason, promise) => unhandled.set(promise, reason));
  process.on("rejectionHandled", (promise) => unhandled.delete(promise));
  process.on("uncaughtException", onUncaught);
  process.on("exit", onExit);
  process.on("beforeExit", () => {
    if (onIdle) setImmediate(onIdle);
    else end(unhandled.size > 0 ? locate(unhandled.values().next().value) : failure("timeout", STUCK));
    onIdle = undefined;
  });

  let compiled: ScriptFunction;
  try {
    const options = { filename: SCRIPT_FILE, displayErrors: false, lineOffset: -1 };
    const withTimeout = runInThisContext(`setTimeout =>\n${script.code}`, options) as (own: unknown) => ScriptFunction;
    compiled = withTimeout(mayCall ? leftovers.setTimeout : setTimeout);
  } catch (thrown) {
    return end({ ...locate(thrown), reason: "syntax" });
  }
  installGlobals(header, { warn, lookAhead, setTimeout: leftovers.setTimeout, collections: runnel.collections });
  countFetches = installNetwork(features.fetch ?? false, leftovers);
  defineHidden(globalThis, globals);
  const names = parseMarked(markBigIntegers(namesJson)) as JsonObject;
  const argumentsFor = defineNames(names, { ...header, ...limits, value: source.value });
  start();
  try {
    await openImports(script, load, imports);
    const { items } = source.value;
    const around = { isForEach: items === "each", call, require: globals.require };
    const inStyle = items ? withItems(compiled, { ...around, needs: n8nNeeds(script.words) })(names) : compiled;
    const read = await invocation.run((given) => inStyle((frame = given)), source.value, argumentsFor);
    const takeValue = () => encodeValue(read(), encoding);
    const json = await (mayCall ? finish(leftovers, takeValue) : takeValue());
    // Node.js reports a rejection that nothing handles only when the current turn is over.
    await new Promise((resolve) => setImmediate(resolve));
    if (process.exitCode) onExit(Number(process.exitCode));
    judgeUnhandled();
    end(undefined, json);
  } catch (thrown) {
    end(locate(thrown));
  }
}

void receiveJob().then(async (text) => {
  const split = text.indexOf("\n");
  const header = JSON.parse(text.slice(0, split)) as GuestHeader;
  const { script, error } = await createPreparer(async () => compilerFor(header.transpiled))(header.source);
  if (script) await run(header, text.slice(split + 1), script);
  else end(error);
});
