// One run, seen from outside the guest: it hands the guest one event a turn until the script ends.
import type { FailureReason } from "@/lib/flow/failure";
import type { Readings } from "@/lib/flow/readings";
import { messageOf, StepError } from "@/lib/flow/step-error";
import type { GuestEvent, GuestMessage } from "@/lib/script/guest/protocol";
import type { Body, Link, Packet } from "../sandbox";
import { Tape } from "../tape";
import { answerAtOnce } from "./answers";
import type { Bundles } from "./assets";
import { Halt, type HaltCause, type RunClock } from "./clock";
import type { Plan } from "./plan";

type Message<Kind> = Extract<GuestMessage, [Kind, ...unknown[]]>;

/** The engine refused code that the parser took. */
export class CompileError extends Error {
  constructor(
    message: string,
    readonly frames: string,
  ) {
    super(message);
  }
}

/** The sandbox's end of a guest's `Send`. */
export type Listener = (header: string, payload: string, content?: Body) => string;

/** An event for the guest. Its subject is the content. */
export interface Delivery {
  event: GuestEvent;
  /** JSON text. The guest gets its value. */
  payload?: string;
  content?: Body;
}

export interface Realm {
  /** Says where the guest's messages go from now on. */
  listen(send: Listener): void;
  /** Compiles the script, and hands it to the guest with its settings. It may throw a `Halt` or a `CompileError`. */
  prepare(plan: Plan): void;
  /**
   * Delivers an event, then runs all that this set off. It gives the guest's
   * answer to a poll, keeps the run's clock, and may throw a `Halt`.
   */
  turn(delivery: Delivery): Promise<string>;
}

/** How a run ended, before anything is mapped to the user's source. It is plain data. */
export interface Ending {
  end: Message<"value" | "printed" | "thrown" | "bad-import"> | [kind: "halted", cause: HaltCause];
  valueJson: string;
  /** The last that the script named in a `line` message. */
  line: number;
  warnings: Message<"warning" | "stray">[];
  cpuTimeMs: number;
  readings?: Readings;
}

const MAX_WARNINGS = 20;
/** Turns that follow each other without a wait give way to the event loop this often. */
const MAX_BURST_MS = 10;

export function reasonOf(error: unknown): FailureReason | null {
  if (error instanceof StepError) return error.failure.reason;
  return (error as { reason?: FailureReason } | null)?.reason ?? null;
}

const utf8 = new TextDecoder();

/** A guest is slow to decode, so what `servePacket` found to be plain text reaches it as a string, which cannot hold NUL. */
function contentForGuest({ json, content }: Packet): Body | undefined {
  if (typeof content !== "object" || content.includes(0)) return content;
  return (JSON.parse(json) as { isPlainText?: boolean }).isPlainText ? utf8.decode(content) : content;
}

export async function runSession(
  realm: Realm,
  plan: Plan,
  link: Link,
  clock: RunClock,
  bundles: Bundles,
): Promise<Ending> {
  const warnings = new Map<string, Ending["warnings"][number]>();
  const tape = new Tape(plan.repeat);
  const arrived: Delivery[] = [];
  let end: Ending["end"] | undefined;
  let valueJson = "";
  let line = 0;
  let unanswered = 0;
  let wake: (() => void) | undefined;

  async function request(id: number, ask: () => Promise<Packet>) {
    unanswered++;
    try {
      const answer = await ask();
      arrived.push({ event: ["reply", id], payload: answer.json, content: contentForGuest(answer) });
    } catch (error) {
      arrived.push({ event: ["refusal", id, messageOf(error), reasonOf(error)] });
    }
    wake?.();
  }

  realm.listen((header, payload, content) => {
    const message = JSON.parse(header) as GuestMessage;
    switch (message[0]) {
      case "started":
        link.started();
        clock.start();
        break;
      case "log":
        link.log({ level: message[1], text: message[2] });
        break;
      case "warning":
      case "stray":
        if (warnings.size < MAX_WARNINGS) warnings.set(header, message);
        break;
      case "finding":
        link.finding?.(payload);
        if (message[1]) throw new Halt("cancelled");
        break;
      case "line":
        line = message[1];
        break;
      case "call":
        void request(message[1], () => link.call(message[2], { json: payload, content, readings: tape.takeNews() }));
        break;
      case "fetch-bundle":
        void request(message[1], () => bundles.fetch([message[2]]).then(() => ({ json: "null" })));
        break;
      case "now":
        return JSON.stringify(tape.leaseNow());
      case "seed":
        return tape.useSeed();
      case "repeats":
        tape.repeatNow(message[1]);
        break;
      case "skip-to":
        tape.skipTo(message[1]);
        break;
      case "waited":
        tape.pass(message[1]);
        break;
      case "turn":
        tape.turn(message[1]);
        break;
      case "returning":
        break;
      case "service":
      case "bundle":
        return answerAtOnce(message, bundles, tape);
      default:
        [end, valueJson] = [message, payload];
    }
    return "";
  });

  function rest(ms: number): Promise<void> {
    link.resting?.();
    return new Promise((resolve) => {
      const timer = setTimeout(() => wake?.(), Math.ceil(ms));
      wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  async function drive(): Promise<Ending["end"]> {
    realm.prepare(plan);
    let timerInMs = await realm.turn({ event: ["start", plan.repeat?.readings.order ?? []], payload: plan.namesJson });
    let restedAtMs = performance.now();
    let wasTimer = false;
    for (;;) {
      clock.check();
      if (end) return end;
      if (timerInMs === "" && unanswered === 0) throw new Halt("stuck");
      const waitMs = arrived.length ? 0 : timerInMs === "" ? Infinity : Number(timerInMs);
      if (waitMs > 0 || performance.now() - restedAtMs > MAX_BURST_MS) {
        if (!link.signal?.aborted) await rest(Math.min(waitMs, clock.leftMs));
        restedAtMs = performance.now();
        clock.check();
      }
      if (link.signal?.aborted) throw new Halt("cancelled");
      // Replies and due timers take turns, so that neither starves the other.
      const reply: Delivery | undefined = timerInMs === "0" && !wasTimer ? undefined : arrived.shift();
      wasTimer = !reply;
      if (reply) unanswered--;
      timerInMs = await realm.turn(reply ?? { event: ["timer"] });
    }
  }

  const onAbort = () => wake?.();
  link.signal?.addEventListener("abort", onAbort);
  try {
    end = await drive();
  } catch (error) {
    if (error instanceof Halt) end = ["halted", error.cause];
    else if (error instanceof CompileError) end = ["thrown", "syntax", error.message, error.frames];
    else throw error;
  } finally {
    link.signal?.removeEventListener("abort", onAbort);
  }
  const { cpuTimeMs } = clock;
  return { end, valueJson, line, warnings: [...warnings.values()], cpuTimeMs, readings: tape.whole() };
}
