import { LRUCache } from "lru-cache";
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE } from "@/lib/flow/limits";
import { failure } from "@/lib/flow/step-error";
import { START_TIMEOUT_MS, startTooSlow, timedOut } from "@/lib/sandbox/script-result";
import { serveCalls } from "./calls";
import { GuestRun, outOfMemory } from "./guest-run";
import type { JailCaps, JailPlan } from "./jail/arguments";
import { diskIsFull, tooManyProcesses, type Jail, type JailSpec } from "./jail/jail";
import { JAILED_BIN, JAILED_GUEST } from "./jail/system";
import type { ContainerStep } from "./step";
import { CALLS_PORT, type Transpiled } from "./wire";

/** Garbage that is not yet collected, and copies of the value on its way out. */
const MARGIN_BYTES = 48 * MEGABYTE;
/** For all that comes before the script's first line: the compiler, and the names as bytes, as text and as values. */
const startingBytes = (input: string) => 512 * MEGABYTE + 16 * input.length;
/** How long a jail has to leave after its script has ended, and to pack its files if they are kept. */
const LEAVING_MS = { plain: 10_000, kept: 60_000 };

/** V8 would otherwise size its heap by the machine, and let garbage pile up past the limit. */
const heapFlag = (memoryMb: number) => `--max-old-space-size=${Math.max(Math.ceil(memoryMb), 16)}`;

const transpiled = new LRUCache<string, Transpiled>({
  maxSize: 16 * MEGABYTE,
  sizeCalculation: ({ outputText, sourceMapText = "" }, key) => key.length + outputText.length + sourceMapText.length,
});

/** The system's own words for a cap do not say that there is one. */
function explainCap(error: Failure, caps: JailCaps): Failure {
  if (error.reason !== "exception") return error;
  const cap = /No space left on device/i.test(error.message)
    ? diskIsFull(caps)
    : /\[Errno 11\]|spawn.* EAGAIN|can't start new thread/.test(error.message) && tooManyProcesses(caps);
  return cap ? { ...error, reason: "size", message: `${error.message.replace(/\.$/, "")}. ${cap}` } : error;
}

/** What Node.js, Python and libpq say when a socket is opened past the proxy. */
const DIALLED =
  /connect (ENETUNREACH|ECONNREFUSED)|getaddrinfo E|\[Errno (101|111|-2|-3)\]|Network is unreachable|could not translate host name|port \d+ failed: Connection refused/;

function explainDialling(error: Failure): Failure {
  if (error.reason !== "exception" || !DIALLED.test(error.message) || /fetch failed|urlopen/.test(error.message))
    return error;
  const cure =
    "A container's only way out is its HTTP proxy. For a database or a mail server, add a connection to the step's Connections, and use connection(name) of the runnel module.";
  return { ...error, message: `${error.message.trim().replace(/\.$/, "")}. ${cure}` };
}

export interface Surroundings extends Omit<JailPlan, "command">, Pick<JailSpec, "ports"> {
  sitePackages?: string;
}

export async function runScript(step: ContainerStep, { sitePackages, ...surroundings }: Surroundings) {
  const { job, call, settings } = step;
  const { timeoutMs, memoryMb, cpuMs } = job.limits;
  const key = job.source.language === "typescript" ? `${call.projectId} ${job.source.code}` : "";
  let jail: Jail;

  const run = new GuestRun(job, settings.limits, {
    transpiled: (output) => transpiled.set(key, output),
    started(used) {
      jail.endAfter(timeoutMs, timedOut(job.limits));
      const most = used.memoryBytes + memoryMb * MEGABYTE + MARGIN_BYTES;
      jail.memoryBytes = { most, verdict: outOfMemory(memoryMb) };
      const verdict = failure("timeout", `The script computed for longer than its limit of ${cpuMs} ms.`);
      if (cpuMs !== undefined) jail.cpuMs = { most: used.cpuMs + cpuMs, verdict };
    },
    done() {
      jail.cpuMs = undefined;
      jail.endAfter(LEAVING_MS[surroundings.archive ? "kept" : "plain"], timedOut(job.limits));
    },
    broken: (verdict) => jail.kill(verdict),
  });
  const input = run.input({ sitePackages, transpiled: transpiled.get(key), callsPort: CALLS_PORT });
  const calls = serveCalls(call.bridge, settings.limits, (verdict) => jail.kill(verdict));
  step.defer(calls.close);

  const spec = step.withNetwork({
    ...surroundings,
    ports: { ...surroundings.ports, [CALLS_PORT]: calls.connect },
    command:
      job.source.language === "python"
        ? [`${JAILED_BIN}/python3`, "-I", "-X", "utf8", `${JAILED_GUEST}/python.py`]
        : [`${JAILED_BIN}/node`, heapFlag(memoryMb), `${JAILED_GUEST}/node.cjs`],
    input,
    stdout: (chunk) => run.stdout(chunk),
    stderr: (chunk) => run.stderr(chunk),
    events: (chunk) => run.events(chunk),
  });
  const end = await step.runJail(spec, (started) => {
    jail = started;
    jail.endAfter(START_TIMEOUT_MS, startTooSlow());
    jail.memoryBytes = { most: startingBytes(input), verdict: outOfMemory(memoryMb) };
  });
  // A model gateway's token is given as a jail starts, so no spare could fit.
  if (!job.container?.inference) step.spares.prepare(step.system, spec);
  const result = await run.result(end);
  if (result.error) result.error = explainDialling(explainCap(result.error, settings.containers));
  return { result, archivedBytes: end.archivedBytes };
}
