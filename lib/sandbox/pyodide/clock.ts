import type { ScriptLimits } from "@/lib/flow/record";
import { Halt } from "./imports";

/** Blocks the thread. Shared memory can be had this way even where the `SharedArrayBuffer` global is missing. */
const sleeper = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);

/** A script's time. Its limits apply from `start`, and passing one throws `Halt`. */
export class Clock {
  private startedAtMs?: number;
  private sleptMs = 0;

  constructor(private readonly limits: Pick<ScriptLimits, "timeoutMs" | "cpuMs">) {}

  get hasStarted(): boolean {
    return this.startedAtMs !== undefined;
  }

  private get elapsedMs(): number {
    return this.startedAtMs === undefined ? 0 : performance.now() - this.startedAtMs;
  }

  get cpuTimeMs(): number {
    return this.elapsedMs - this.sleptMs;
  }

  start(): void {
    this.startedAtMs = performance.now();
  }

  check(): void {
    const { elapsedMs } = this;
    if (elapsedMs >= this.limits.timeoutMs) throw new Halt("timeout");
    if (elapsedMs - this.sleptMs >= (this.limits.cpuMs ?? Infinity)) throw new Halt("cpu");
  }

  sleep(durationMs: number): void {
    const fromMs = performance.now();
    const untilMs = fromMs + Math.min(durationMs, this.limits.timeoutMs - this.elapsedMs);
    for (let nowMs = fromMs; nowMs < untilMs; nowMs = performance.now()) Atomics.wait(sleeper, 0, 0, untilMs - nowMs);
    this.sleptMs += performance.now() - fromMs;
    this.check();
  }
}
