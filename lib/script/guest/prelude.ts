// The entry of the bundle that runs inside every JavaScript guest. A guest serves one run, so state here is that run's.
import type { Json, JsonObject } from "@/lib/flow/json";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { TRACER_BUNDLE } from "@/lib/script/library-catalog";
import type { ScriptFunction } from "@/lib/script/prepare/frame";
import { skipsWaits } from "@/lib/script/probe";
import type { createTracer, Tracer } from "@/lib/script/trace/guest/tracer";
import { acceptBigIntsInJson } from "@/lib/script/values/big-integers";
import { arePrototypesPlain, encodeValue, encodeValueNow } from "@/lib/script/values/encode";
import { createRequire, importLibrary, openImports, requireLibrary, type BundleFunction } from "./bundles";
import { installGlobals } from "./capabilities";
import { createChannel } from "./channel";
import { createConsole, createLog } from "./console";
import { evenOutEngine } from "./engines";
import { evaluateEach } from "./expressions";
import type { GuestHost } from "./host";
import { finish, type Leftovers } from "./finish";
import { createInvocation } from "./invoke";
import { createLookAhead } from "./look-ahead";
import { withItems } from "./n8n";
import { defineNames } from "./names";
import { createOutput } from "./output";
import type { Connect, GuestEvent, RunSettings } from "./protocol";
import { installTimeAndChance } from "./time-and-chance";
import { createTimers } from "./timers";
import { createTurns } from "./turns";
import { defineHidden } from "./web/define";

const { parse } = JSON;

/** A script that runs for each item returns for each, and weighing its memory costs more than an item does. */
const RETURNS_PER_WEIGHING = 1000;

const LEFT_UNFINISHED =
  "The script ended with no value while a timer or request was still pending. Use await to wait for it.";

export const connect: Connect = (send, engine, hold) => {
  const lookAhead = createLookAhead((atMs) => chance.skipTo(atMs));
  const channel = createChannel(
    send,
    () => lookAhead.aheadMs() > 0,
    (): number => chance.takeRepeats(),
  );
  const chance = installTimeAndChance(channel, engine);
  const { post } = channel;
  let settings: RunSettings = {
    ...DEFAULT_SIZE_LIMITS,
    value: {},
    imports: [],
    features: {},
    tools: [],
    mayCall: false,
  };
  let scriptFor: (names: JsonObject) => ScriptFunction;
  let given: JsonObject = {};
  let output: ReturnType<typeof createOutput> | undefined;
  /** Set while the script's end waits for the jobs that it left behind. */
  let onSettled: (() => void) | undefined;
  let tracer: Tracer | undefined;
  let callCount = 0;
  let returnCount = 0;
  let hasEnded = false;
  /** What each promise that has no handler rejected with. */
  const unhandled = new Map<number, unknown>();

  const requireBundle = createRequire(channel, () => host, chance.aside);
  const host: GuestHost = {
    get features() {
      return settings.features;
    },
    get tools() {
      return settings.tools;
    },
    async call(method, args, options) {
      const json = encodeValueNow(args, settings) ?? "null";
      if (!options?.isPassive) {
        callCount++;
        lookAhead.commit();
      }
      return channel.request("call", method, json, new Error(), options);
    },
    service: (name, request) => channel.ask(["service", name, request]),
    require: requireBundle,
    warn: (text) => void post(["warning", text]),
  };

  const settle = () => new Promise<void>((resolve) => (onSettled = resolve));
  const imports: object[] = [];
  const invocation = createInvocation(
    {
      imports,
      load: (specifier) => importLibrary(String(specifier), host, channel),
      evaluateEach: (expressions) => evaluateEach(expressions, given, settings.spread, (line) => post(["line", line])),
      returning(value) {
        tracer?.rest();
        if (returnCount++ % RETURNS_PER_WEIGHING === 0) post(["returning"]);
        return value;
      },
      trace: (lines, scopes) => tracer?.begin(lines, scopes),
    },
    settle,
    host.warn,
  );

  function reportStray(opening: string, thrown: unknown) {
    const { message, frames } = invocation.describe(thrown);
    post(["stray", opening, message, frames]);
  }

  const log = createLog((level, text) => {
    const noteMoment = tracer?.logging();
    lookAhead.show(() => (post(["log", level, text]), noteMoment?.()));
  }, host.warn);
  function print(level: string, args: unknown[], isOutput = false) {
    const held = isOutput ? output : undefined;
    tracer?.printing(args, held !== undefined);
    if (held) held.print(args);
    else log(level, args);
  }
  const timers = createTimers(
    lookAhead,
    (thrown) => {
      if (settings.mayCall && lookAhead.aheadMs() === 0) fail(thrown);
      else reportStray("Error in a timer", thrown);
    },
    (durationMs) => post(["waited", durationMs]),
  );
  const turns = createTurns(channel, timers);
  const leftovers: Leftovers = {
    settle,
    countCalls: () => callCount,
    countTimers: timers.count,
    fireEarly: timers.fireEarly,
  };
  const isWaiting = () => channel.isWaiting() || timers.count() > 0;

  evenOutEngine(engine);
  acceptBigIntsInJson();
  defineHidden(globalThis, {
    ...timers.globals,
    sleep: (ms: unknown) => timers.sleep(Math.min(Number(ms), settings.features.maxSleepMs ?? Infinity)),
    console: createConsole(print),
    log: (...args: unknown[]) => print("log", args),
  });
  const installCapabilities = installGlobals(host, engine);

  /** What was printed and did not become the value is not lost. */
  function logOutput() {
    tracer?.releaseHeld();
    for (const line of output?.lines ?? []) log("log", [line]);
  }

  function fail(thrown: unknown) {
    if (hasEnded) return;
    hasEnded = true;
    const { reason, message, frames } = invocation.describe(thrown);
    logOutput();
    tracer?.failed(thrown);
    post(["thrown", reason, message, frames]);
  }

  /** Where a rejection may stand for a call that failed or was never made, the first fails the script. */
  function judgeUnhandled() {
    for (const reason of unhandled.values()) {
      if (settings.mayCall) throw reason;
      reportStray("Unhandled rejection", reason);
    }
  }

  function prepare(script: ScriptFunction) {
    installCapabilities();
    const { value, n8n: needs } = settings;
    const require = (specifier: string) => requireLibrary(specifier, host);
    scriptFor = needs
      ? withItems(script, { isForEach: value.items === "each", needs, call: host.call, require })
      : () => script;
  }

  function encode(value: unknown, alreadyRead: Map<object, unknown>): string | Promise<string | undefined> {
    const mayHold = hold && typeof value === "object" && value !== null && arePrototypesPlain();
    const held = mayHold && hold(value, settings.outputBytes, settings.jsonDepth);
    return held || encodeValue(value, { ...settings, warn: host.warn, alreadyRead });
  }

  async function start(names: JsonObject, order: string[]) {
    try {
      const refusal = openImports(settings.imports, host, imports);
      if (refusal) return void post(["bad-import", imports.length, refusal]);
      if (settings.probe) {
        const bundle = host.require(TRACER_BUNDLE) as { createTracer: typeof createTracer };
        const send = (json: string, isLast: boolean) => post(["finding", isLast], json);
        tracer = bundle.createTracer(settings.probe, names, settings.value.items === "each", send);
        if (skipsWaits(settings.probe)) timers.hurry();
      }
      given = names;
      const argumentsFor = defineNames(names, settings);
      if (settings.value.prints) output = createOutput(settings.outputBytes);
      // The script starts as a job of its own, so a sandbox can time it apart from all of the above.
      await undefined;
      post(["started"]);
      chance.start();
      turns.follow(order);
      const read = await invocation.run(scriptFor(names), settings.value, argumentsFor);
      const alreadyRead = new Map<object, unknown>();
      const takeValue = () => encode(read(), alreadyRead);
      const json = await (settings.mayCall ? finish(leftovers, takeValue) : takeValue());
      judgeUnhandled();
      output?.check();
      if (hasEnded) return;
      hasEnded = true;
      if (json === undefined && output?.lines.length) return void post(["printed", output.lines.join("\n")]);
      if (json === undefined && (isWaiting() || lookAhead.aheadMs() > 0)) host.warn(LEFT_UNFINISHED);
      logOutput();
      post(["value"], json);
    } catch (thrown) {
      fail(thrown);
    }
  }

  /** Between turns every job has run. A script that prints was written for Node.js, so its timers and requests finish too. */
  const isSettled = () => onSettled !== undefined && (output ? !isWaiting() : !channel.isBusy());

  /** The milliseconds until the guest wants a turn, or nothing. */
  function poll(): string {
    tracer?.flush();
    if (isSettled()) return "0";
    const aheadMs = channel.hasQueued() ? lookAhead.aheadMs() : 0;
    channel.sendQueued();
    const waitMs = Math.min(turns.msUntilNext() ?? Infinity, aheadMs || Infinity);
    if (waitMs !== Infinity) return `${waitMs}`;
    // It would never finish, and this is the likely reason.
    if (!channel.isWaiting() && unhandled.size > 0) fail(unhandled.values().next().value);
    return "";
  }

  async function wake() {
    // Like the rest of the script, a timer runs as a job, for which a sandbox may have a larger stack.
    await undefined;
    if (!isSettled()) return turns.takeNext();
    onSettled?.();
    onSettled = undefined;
  }

  return (header, payload, subject) => {
    const event = parse(header) as GuestEvent;
    if (event[0] === "poll") return poll();
    if (event[0] === "timer") void wake();
    else if (event[0] === "reply") {
      const content = subject instanceof ArrayBuffer ? new Uint8Array(subject) : (subject as string | undefined);
      turns.arrive(event[1], () => channel.close(event[1])?.resolve({ value: payload as Json, content }));
    } else if (event[0] === "refusal")
      turns.arrive(event[1], () => channel.close(event[1])?.refuse(event[2], event[3]));
    else if (event[0] === "rejected") unhandled.set(event[1], subject);
    else if (event[0] === "handled") unhandled.delete(event[1]);
    else if (event[0] === "preload") requireBundle(event[1], subject as BundleFunction | undefined);
    else if (event[0] === "start") void start(payload as JsonObject, event[1]);
    else {
      settings = event[1];
      prepare(subject as ScriptFunction);
    }
    return "";
  };
};
