import { availableParallelism } from "node:os";
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE } from "@/lib/flow/limits";
import { toFailure } from "@/lib/flow/step-error";
import type { Launcher, RunnerRuntime } from "./launch";
import { countedRunners } from "./placement";
import { Runner, type RunnerContext } from "./runner";
import type { Task } from "./task";

export interface FleetOptions extends Omit<RunnerContext, "closed"> {
  maxRunners: number;
  /** Idle runners are kept beyond `maxRunners` while all together take no more than this. */
  maxBytes: number;
  idleMs: number;
  /** A runner ended before it was ever ready. */
  cannotStart(runtime: RunnerRuntime, cause: Failure): void;
}

const MAX_BOOTING = Math.max(2, availableParallelism());
/** A spare outlasts an idle runner by this factor. The default runtime's is kept for good. */
const SPARE_LIFETIMES = 10;

/** About this much of each process is Deno's own code, which the system holds once for all. */
const SHARED_BYTES = 36 * MEGABYTE;

/** The pool's processes: starts them ahead of need, and releases those that nobody uses. */
export class Fleet {
  runners: Runner[] = [];
  /** The runtimes that are kept a spare, and when each was last asked for. */
  private readonly usedAtMs = new Map<RunnerRuntime, number>();
  private readonly exits = new Set<Promise<unknown>>();

  constructor(
    readonly launcher: Launcher,
    private readonly options: FleetOptions,
  ) {}

  private get size(): number {
    return countedRunners(this.runners, this.options.maxRunners).filter(({ isKept }) => !isKept).length;
  }

  keepSpare(runtime: RunnerRuntime, nowMs: number): void {
    this.usedAtMs.set(runtime, nowMs);
  }

  /** Starts a runner for each of these tasks that none is starting for, and then the spares. */
  provide(unserved: Task[]): void {
    this.trim();
    const claimed = new Set<Runner>();
    for (const { runtime, depth } of unserved) {
      const coming = this.runners.find(
        (runner) => runner.runtime === runtime && !runner.hasBooted && !claimed.has(runner),
      );
      const runner = coming ?? this.start(runtime, this.options.maxRunners + depth);
      if (runner) claimed.add(runner);
    }
    for (const runtime of this.usedAtMs.keys()) {
      const hasBlank = this.runners.some((runner) => runner.runtime === runtime && runner.scope === undefined);
      if (!hasBlank && this.size < this.options.maxRunners) this.start(runtime, Infinity);
    }
  }

  releaseIdle(nowMs: number): void {
    const { idleMs } = this.options;
    for (const [runtime, usedAtMs] of this.usedAtMs)
      if (runtime !== "quickjs" && nowMs - usedAtMs > SPARE_LIFETIMES * idleMs) this.usedAtMs.delete(runtime);
    const sparesToKeep = new Set(this.usedAtMs.keys());
    for (const runner of this.runners) {
      if (runner.scope === undefined && sparesToKeep.delete(runner.runtime)) continue;
      if (runner.isIdle && nowMs - runner.idleSinceMs > idleMs) runner.release();
    }
  }

  async close(cause: Failure): Promise<void> {
    this.usedAtMs.clear();
    for (const runner of this.runners) runner.kill(cause);
    await Promise.all(this.exits);
  }

  /** A scope's second runner goes before another's only one, and otherwise the one that has been idle for longest. */
  private trim(): void {
    const { maxRunners, maxBytes } = this.options;
    while (this.runners.length > maxRunners) {
      const runners = countedRunners(this.runners, maxRunners);
      const bytes = runners.reduce((sum, { memoryBytes }) => sum + Math.max(memoryBytes - SHARED_BYTES, 0), 0);
      if (runners.length <= maxRunners || bytes <= maxBytes) return;
      const kept = runners.filter(({ isKept }) => isKept).sort((a, b) => a.idleSinceMs - b.idleSinceMs);
      const leaving =
        kept.find((one) => runners.some((other) => other !== one && other.scope === one.scope)) ?? kept[0];
      if (!leaving) return;
      leaving.release();
    }
  }

  /** In a full pool a blank runner makes room. */
  private start(runtime: RunnerRuntime, maxRunners: number): Runner | undefined {
    if (this.runners.filter(({ hasBooted }) => !hasBooted).length >= MAX_BOOTING) return undefined;
    if (this.size >= maxRunners) {
      const blank = this.runners.find(({ isIdle, isKept }) => isIdle && !isKept);
      if (!blank) return undefined;
      blank.release();
    }
    try {
      const closed = (runner: Runner, cause: Failure) => this.remove(runner, cause);
      const runner = new Runner(runtime, this.launcher.launch(runtime), { ...this.options, closed });
      this.runners = [...this.runners, runner];
      this.exits.add(runner.exited);
      void runner.exited.then(() => this.exits.delete(runner.exited));
      return runner;
    } catch (error) {
      this.giveUp(runtime, toFailure(error));
      return undefined;
    }
  }

  private remove(runner: Runner, cause: Failure): void {
    this.runners = this.runners.filter((other) => other !== runner);
    if (!runner.hasBooted) this.giveUp(runner.runtime, cause);
    this.options.changed();
  }

  /** Nothing tries again until a script asks, so a broken install does not start processes in a loop. */
  private giveUp(runtime: RunnerRuntime, cause: Failure): void {
    this.usedAtMs.delete(runtime);
    this.options.cannotStart(runtime, cause);
  }
}
