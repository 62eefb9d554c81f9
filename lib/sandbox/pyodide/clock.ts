import type { ScriptLimits } from "@/lib/flow/record";
import type { Thread } from "../javascript/clock";
import { Halt } from "./imports";

/** A script's time. Its limits apply from `start`, and passing one throws `Halt`. The turns of other runs are free. */
export class Clock {
  private startedAtMs?: number;
  private turnStartMs?: number;
  private earlierTurnsMs = 0;
  private othersMs = 0;
  /** What the thread had been busy for when this run last left it. */
  private leftAtBusyMs = 0;

  constructor(
    private readonly limits: Pick<ScriptLimits, "timeoutMs" | "cpuMs">,
    private readonly thread: Thread = { busyMs: 0 },
  ) {}

  get hasStarted(): boolean {
    return this.startedAtMs !== undefined;
  }

  /** How long it has held the thread without waiting. */
  get turnMs(): number {
    return this.turnStartMs === undefined ? 0 : performance.now() - this.turnStartMs;
  }

  get cpuTimeMs(): number {
    return this.earlierTurnsMs + this.turnMs;
  }

  get leftMs(): number {
    if (this.startedAtMs === undefined) return this.limits.timeoutMs;
    const othersMs = this.othersMs + (this.turnStartMs === undefined ? this.thread.busyMs - this.leftAtBusyMs : 0);
    return this.limits.timeoutMs - (performance.now() - this.startedAtMs - othersMs);
  }

  start(): void {
    this.turnStartMs = this.startedAtMs = performance.now();
  }

  pause(): void {
    if (this.turnStartMs === undefined) return;
    const { turnMs } = this;
    this.earlierTurnsMs += turnMs;
    this.leftAtBusyMs = this.thread.busyMs += turnMs;
    this.turnStartMs = undefined;
  }

  resume(): void {
    this.othersMs += this.thread.busyMs - this.leftAtBusyMs;
    this.turnStartMs = performance.now();
  }

  check(): void {
    if (this.leftMs <= 0) throw new Halt("timeout");
    if (this.cpuTimeMs >= (this.limits.cpuMs ?? Infinity)) throw new Halt("cpu");
  }
}
