import type { ScriptLimits } from "@/lib/flow/record";

export type HaltCause = "time" | "cpu" | "memory" | "stack" | "stuck" | "cancelled";

/** Ends a run from outside the guest, where the script cannot catch it. */
export class Halt extends Error {
  constructor(override readonly cause: HaltCause) {
    super(cause);
  }
}

/** Shared by the runs that take turns on one thread. */
export interface Thread {
  busyMs: number;
}

/** A run's time. It is not charged for starting up, nor for the turns of other runs. */
export class RunClock {
  cpuTimeMs = 0;
  private turnStartMs?: number;
  private origin?: { atMs: number; othersMs: number };

  constructor(
    private readonly limits: ScriptLimits,
    private readonly thread: Thread = { busyMs: 0 },
  ) {}

  /** Called during a turn, at the script's first line. */
  start(): void {
    this.endTurn();
    this.cpuTimeMs = 0;
    this.turnStartMs = performance.now();
    this.origin = { atMs: performance.now(), othersMs: this.thread.busyMs };
  }

  /** Charges the run for synchronous work. */
  compute<T>(work: () => T): T {
    this.turnStartMs = performance.now();
    try {
      return work();
    } finally {
      this.endTurn();
    }
  }

  private endTurn(): void {
    const { turnMs } = this;
    this.cpuTimeMs += turnMs;
    this.thread.busyMs += turnMs;
    this.turnStartMs = undefined;
  }

  get turnMs(): number {
    return this.turnStartMs === undefined ? 0 : performance.now() - this.turnStartMs;
  }

  get leftMs(): number {
    if (!this.origin) return this.limits.timeoutMs;
    const othersMs = this.thread.busyMs - this.cpuTimeMs - this.origin.othersMs;
    return this.limits.timeoutMs - (performance.now() - this.origin.atMs - othersMs);
  }

  get cpuLeftMs(): number {
    return (this.limits.cpuMs ?? Infinity) - (this.origin ? this.cpuTimeMs + this.turnMs : 0);
  }

  /** Throws a `Halt` once either limit is spent. */
  check(): void {
    if (this.leftMs <= 0) throw new Halt("time");
    if (this.cpuLeftMs <= 0) throw new Halt("cpu");
  }
}
