// What Python waits for: a sleep, or the answer to a call.
//
// With stack switching the interpreter is suspended meanwhile, and the thread is free. Without it, a sleep blocks the
// thread, and a call ends the pass: the script starts again when the answer is there, and is handed all that it had.
import { messageOf, toFailure } from "@/lib/flow/step-error";
import { createFrameReader, encodeFrame } from "../frames";
import type { Report } from "../protocol";
import type { Link } from "../sandbox";
import type { Tape } from "../tape";
import type { Clock } from "./clock";
import { STACK_SWITCHING } from "./emscripten";
import { Halt } from "./imports";

type Call = Report & { type: "call" };

/** Shared memory can be had this way even where the `SharedArrayBuffer` global is missing. */
const sleeper = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);

export class Waits {
  private wish?: Call | { type: "sleep"; untilMs: number };
  private unread: Uint8Array = new Uint8Array(0);
  /** Kept only where the script has to start again. */
  private readonly answers: { method: string; frame: Uint8Array }[] = [];
  private callCount = 0;

  constructor(
    private readonly clock: Clock,
    private readonly link: Link,
    private readonly tape: Tape,
    private readonly skipsSleep: boolean,
  ) {}

  readonly write = createFrameReader((call) => (this.wish = { ...(call as Call), type: "call" }));

  read(room: Uint8Array): number {
    const part = this.unread.subarray(0, room.length);
    room.set(part);
    this.unread = this.unread.subarray(part.length);
    return part.length;
  }

  sleep(durationMs: number): void {
    this.tape.sleep(durationMs);
    this.wish = { type: "sleep", untilMs: performance.now() + (this.skipsSleep ? 0 : durationMs) };
  }

  wait(): Promise<void> | void {
    const { wish } = this;
    if (!wish || !this.clock.hasStarted) return;
    if (STACK_SWITCHING) return this.suspend(wish);
    if (wish.type === "sleep") return this.block(wish.untilMs);
    const known = this.answers[this.callCount++];
    if (!known) throw new Halt("unanswered");
    if (known.method !== wish.method) throw new Halt("refused", "the server in another order on a second pass");
    [this.wish, this.unread] = [undefined, known.frame];
  }

  /** Gets the answer for want of which a pass was halted. */
  async prepareNextPass(): Promise<void> {
    const call = this.wish as Call;
    await this.suspend(call);
    this.answers.push({ method: call.method, frame: this.unread });
    this.callCount = 0;
    this.tape.rewind();
  }

  private async ask({ method, body, content }: Call): Promise<Uint8Array> {
    try {
      const answer = await this.link.call(method, { json: body, content, readings: this.tape.takeNews() });
      return encodeFrame({ type: "answer", body: answer.json, content: answer.content });
    } catch (error) {
      const refusal = { type: "refusal", message: messageOf(error), reason: toFailure(error).reason };
      return encodeFrame(refusal);
    }
  }

  private async suspend(wish: NonNullable<Waits["wish"]>): Promise<void> {
    const { clock, link } = this;
    const untilMs = wish.type === "sleep" ? wish.untilMs : Infinity;
    let frame: Uint8Array | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let wake = () => {};
    const onAbort = () => wake();
    this.wish = undefined;
    clock.pause();
    link.signal?.addEventListener("abort", onAbort);
    try {
      if (wish.type === "call") void this.ask(wish).then((answer) => ((frame = answer), wake()));
      link.resting?.();
      while (!frame && performance.now() < untilMs && clock.leftMs > 0 && !link.signal?.aborted) {
        await new Promise<void>((resolve) => {
          wake = resolve;
          timer = setTimeout(resolve, Math.ceil(Math.min(untilMs - performance.now(), clock.leftMs)));
        });
      }
    } finally {
      clearTimeout(timer);
      link.signal?.removeEventListener("abort", onAbort);
      clock.resume();
    }
    if (link.signal?.aborted) throw new Halt("cancelled");
    clock.check();
    if (frame) this.unread = frame;
  }

  private block(untilMs: number): void {
    const { clock } = this;
    const leftMs = () => Math.min(untilMs - performance.now(), clock.leftMs);
    this.wish = undefined;
    clock.pause();
    while (leftMs() > 0) Atomics.wait(sleeper, 0, 0, leftMs());
    clock.resume();
    clock.check();
  }
}
