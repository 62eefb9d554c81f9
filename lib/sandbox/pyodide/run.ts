import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE } from "@/lib/flow/limits";
import { skipsWaits } from "@/lib/script/probe";
import type { Thread } from "../javascript/clock";
import type { Patches } from "../patch";
import type { GuestJob, GuestOutcome, Link } from "../sandbox";
import { Tape } from "../tape";
import { Clock } from "./clock";
import { Halt } from "./imports";
import { NoReply, type Interpreter, type Listener } from "./interpreter";
import { Waits } from "./waits";

type Report = Pick<GuestOutcome, "error" | "warnings">;
type Message =
  ["started"] | ["drew"] | ["log", string, string] | ["sleep", number] | ["finding", object, isLast: boolean];

const [HOST_DESCRIPTOR, CALLS_DESCRIPTOR] = [3, 4];
/** How much work Python may do to say where a halted script was. A count, unlike a time, holds on a busy machine. */
const REPORT_TICKS = 20_000;
const decoder = new TextDecoder();

/** Calls that pass through C use the host's stack, which can end before Python's own limit does. */
const isStackOverflow = (cause: unknown) => /call stack|too much recursion/.test(String(cause));

function describeHalt(
  cause: unknown,
  { limits }: Pick<GuestJob, "limits">,
  isOutOfMemory: boolean,
): Pick<Failure, "reason" | "message"> {
  const kind = cause instanceof Halt ? cause.kind : undefined;
  if (kind === "timeout")
    return { reason: "timeout", message: `The script ran past its time limit of ${limits.timeoutMs} ms.` };
  if (kind === "cpu")
    return { reason: "timeout", message: `The script computed for more than its ${limits.cpuMs} ms.` };
  if (kind === "cancelled") return { reason: "cancelled", message: "The run was cancelled." };
  if (isOutOfMemory)
    return { reason: "memory", message: `MemoryError: The script used more than its ${limits.memoryMb} MB of memory.` };
  return { reason: "exception", message: describeCrash(cause) };
}

function describeCrash(cause: unknown): string {
  if (cause instanceof Halt && cause.kind === "exit")
    return `The script ended the interpreter with status ${cause.detail}. Use sys.exit() to end early.`;
  if (cause instanceof Halt && cause.kind === "refused")
    return `The script called ${cause.detail}, which the pyodide runtime does not offer.`;
  if (cause instanceof NoReply) return "The script left the interpreter unable to report its result.";
  if (isStackOverflow(cause))
    return "RecursionError: Calls that pass through C, as with functools.cache, went too deep. Use a loop.";
  return `The interpreter crashed: ${cause instanceof Error ? cause.message : String(cause)}`;
}

function listen(interpreter: Interpreter, clock: Clock, link: Link, tape: Tape, waits?: Waits): Listener {
  let hasStarted = false;
  const listener: Listener = {
    tick() {
      clock.check();
      link.computing?.(clock.turnMs);
      if (link.signal?.aborted) throw new Halt("cancelled");
    },
    tape: () => (hasStarted ? tape : undefined),
    read: (room) => waits?.read(room) ?? 0,
    wait: () => waits?.wait(),
    write(descriptor, bytes) {
      if (descriptor === CALLS_DESCRIPTOR) return waits?.write(bytes);
      // What is written around `sys.stdout`, as by `os.write` or by C, is handed back to join the rest in order.
      if (descriptor !== HOST_DESCRIPTOR) return void interpreter.call("wrote", descriptor, listener, bytes.slice());
      const message = JSON.parse(decoder.decode(bytes)) as Message;
      if (message[0] === "log") link.log({ level: message[1], text: message[2] });
      else if (message[0] === "sleep") waits?.sleep(message[1]);
      else if (message[0] === "drew") tape.useSeed();
      else if (message[0] === "finding") {
        link.finding?.(JSON.stringify(message[1]));
        if (message[2]) throw new Halt("cancelled");
      } else {
        hasStarted = true;
        if (clock.hasStarted) return;
        link.started();
        clock.start();
      }
    },
  };
  return listener;
}

/** The line that a halted script was on, its warnings and its last words, if Python is still fit to tell. */
function askAfterHalt(
  interpreter: Interpreter,
  cause: unknown,
  link: Link,
  tape: Tape,
): Report & { line?: number | null } {
  const clock = new Clock({ timeoutMs: 0 });
  clock.start();
  const listener = listen(interpreter, clock, link, tape);
  let ticks = 0;
  listener.tick = () => {
    if (++ticks > REPORT_TICKS) clock.check();
  };
  try {
    return interpreter.call<Report>("afterHalt", isStackOverflow(cause), listener).reply;
  } catch {
    return { warnings: [] };
  }
}

/** A script that starts again writes its first lines again. Those are left out. */
function logOnce(link: Link): () => Link {
  let loggedCount = 0;
  return () => {
    let count = 0;
    return { ...link, log: (line) => void (++count > loggedCount && (loggedCount++, link.log(line))) };
  };
}

/** Runs a job on a restored interpreter, which needs restoring again afterwards. `restart` gives one for another pass. */
export async function runJob(
  first: Interpreter,
  { namesJson, repeat, ...job }: GuestJob,
  link: Link,
  { thread, patches, restart }: { thread: Thread; patches: Patches; restart(): Promise<Interpreter> },
): Promise<GuestOutcome> {
  const clock = new Clock(job.limits, thread);
  const tape = new Tape(repeat);
  const waits = new Waits(clock, link, tape, skipsWaits(job.probe));
  const linkForPass = logOnce(link);
  const limitBytes = Math.floor(job.limits.memoryMb * MEGABYTE);
  let [interpreter, passLink] = [first, link];
  try {
    for (;;) {
      passLink = linkForPass();
      const listener = listen(interpreter, clock, passLink, tape, waits);
      interpreter.heap.limit(limitBytes);
      interpreter.prepare(job, listener, patches);
      // A patch brings its own end of the heap.
      interpreter.heap.limit(limitBytes);
      try {
        const { reply, body } = await interpreter.run<Report>(tape.seed, listener, namesJson);
        return {
          ...reply,
          ...(body.length > 0 && { valueJson: decoder.decode(body) }),
          cpuTimeMs: clock.cpuTimeMs,
          readings: tape.whole(),
        };
      } catch (cause) {
        if (!(cause instanceof Halt && cause.kind === "unanswered")) throw cause;
      }
      await waits.prepareNextPass();
      interpreter = await restart();
    }
  } catch (cause) {
    const { cpuTimeMs } = clock;
    const { reason, message } = describeHalt(cause, job, interpreter.hasRefusedMemory);
    const { line, ...report } = askAfterHalt(interpreter, cause, passLink, tape);
    const code = reason === "timeout" ? "TIMEOUT" : "RUNTIME_ERROR";
    return {
      error: { code, reason, message, stack: "", ...(line && { line }) },
      ...report,
      cpuTimeMs,
      readings: tape.whole(),
    };
  } finally {
    clock.pause();
  }
}
