import { types } from "node:util";
import vm from "node:vm";
import { parseMarked } from "@/lib/flow/json-integers";
import { MEGABYTE } from "@/lib/flow/limits";
import type { ScriptLimits } from "@/lib/flow/record";
import type { Connect, GuestEvent, GuestMessage } from "@/lib/script/guest/protocol";
import { bundlePath } from "@/lib/script/library-catalog";
import { SCRIPT_FILE } from "@/lib/script/prepare/frame";
import { markBigIntegers } from "@/lib/script/values/big-integers";
import { answerAtOnce } from "../javascript/answers";
import { ASSETS, type Bundles } from "../javascript/assets";
import { Halt, type RunClock } from "../javascript/clock";
import { Rejections } from "../javascript/rejections";
import { CompileError, type Listener, type Realm } from "../javascript/session";
import type { Body } from "../sandbox";
import type { Compiler } from "./compiler";
import { isUsingMoreThan, usedBytes } from "./memory";

const RETURNING = JSON.stringify(["returning"] satisfies GuestMessage);
const VALUE = JSON.stringify(["value"] satisfies GuestMessage);
/** So that the prelude's bytecode also has the functions that only a run calls. */
const COMPILE_ALL = "//# allFunctionsCalledOnLoad\n";

const workerScope = globalThis as { runTimed?: () => void };
const callTimed = new vm.Script("runTimed()");
const nothing = new vm.Script("");

/** V8 stops a script only under `vm`'s own timeout, so the work is called from such a script. */
function withinLimits(clock: RunClock, work: () => void): void {
  clock.check();
  workerScope.runTimed = work;
  const { leftMs, cpuLeftMs } = clock;
  try {
    callTimed.runInThisContext({ timeout: Math.max(Math.ceil(Math.min(leftMs, cpuLeftMs)), 1) });
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Halt(cpuLeftMs < leftMs ? "cpu" : "time");
  }
}

function fromGuest(content: unknown): Body | undefined {
  if (typeof content === "string") return content;
  return types.isArrayBuffer(content) ? new Uint8Array(content).slice() : undefined;
}

function compile(code: string): vm.Script {
  try {
    return new vm.Script(code, { filename: SCRIPT_FILE });
  } catch (error) {
    throw new CompileError(String(error), "");
  }
}

/** A realm with the language's own globals and the prelude's, and nothing of Deno's. It serves one run. */
export function createGuest(prelude: string, bundles: Bundles, compiler: Compiler) {
  // Its promise jobs run only when asked, so they too run under the timeout.
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, { microtaskMode: "afterEvaluate" });
  let send: Listener = (header) => answerAtOnce(JSON.parse(header) as GuestMessage, bundles);
  const evaluate = (path: string, text: string): unknown => compiler.compile(path, text).runInContext(context);
  const connect = evaluate(ASSETS.prelude, `${COMPILE_ALL}${prelude}.connect`) as Connect;
  const receive = connect((header, payload, content) => send(header, payload, fromGuest(content)), "v8");
  // An object of this realm would lead the script to Deno's globals, so bytes are copied into one of its own.
  const GuestBuffer = vm.runInContext("ArrayBuffer", context) as ArrayBufferConstructor;
  function toGuest(content?: Body) {
    if (typeof content !== "object") return content;
    const buffer = new GuestBuffer(content.length);
    new Uint8Array(buffer).set(content);
    return buffer;
  }
  const parseInGuest = vm.runInContext("JSON.parse", context) as typeof JSON.parse;
  const deliver = (event: GuestEvent, payload?: string, subject?: unknown) =>
    receive(JSON.stringify(event), payload && parseMarked(markBigIntegers(payload), parseInGuest), subject);
  const runJobs = () => void nothing.runInContext(context);

  const rejections = new Rejections<Promise<unknown>, unknown>();
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    rejections.add(event.promise, () => event.reason);
  });
  addEventListener("rejectionhandled", (event) => rejections.remove(event.promise));

  function open({ memoryMb }: ScriptLimits, clock: RunClock): Realm {
    const allowedBytes = usedBytes() + memoryMb * MEGABYTE;
    let isOverLimit = false;
    let hasValue = false;
    const checkMemory = () => (isOverLimit ||= isUsingMoreThan(allowedBytes));

    return {
      listen(listener) {
        send = (header, payload, content) => {
          if (header === RETURNING) checkMemory();
          hasValue ||= header === VALUE;
          return listener(header, payload, content);
        };
      },
      prepare: ({ code, settings }) =>
        void deliver(["prepare", settings], undefined, compile(code).runInContext(context)),
      async turn({ event, payload, content }) {
        const isStart = event[0] === "start";
        clock.compute(() => {
          // Starting runs none of the script, and reading its names is not charged to it.
          if (isStart) deliver(event, payload);
          withinLimits(clock, () => {
            if (!isStart) deliver(event, payload, toGuest(content));
            runJobs();
          });
        });
        if (checkMemory()) throw new Halt("memory");
        // Nothing can follow the value, and the timeout around a poll starts a thread.
        if (hasValue) return "";
        // Unhandled rejections are reported between tasks.
        await new Promise((resolve) => setImmediate(resolve));
        let timerInMs = "";
        clock.compute(() =>
          withinLimits(clock, () => {
            for (const [news, reason] of rejections.takeNews()) deliver(news, undefined, reason);
            timerInMs = deliver(["poll"]);
          }),
        );
        return timerInMs;
      },
    };
  }

  const preloaded = new Set<string>();
  return {
    open,
    async preload(names: readonly string[]) {
      await bundles.fetch(names);
      for (const name of names) {
        if (preloaded.has(name)) continue;
        preloaded.add(name);
        deliver(["preload", name], undefined, evaluate(bundlePath(name), bundles.textOf(name)));
      }
      runJobs();
    },
  };
}
