import { availableParallelism, totalmem } from "node:os";
import { LRUCache } from "lru-cache";
import type { Failure } from "@/lib/flow/failure";
import { DEFAULT_SIZE_LIMITS, MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import { StepError, failure, toFailure } from "@/lib/flow/step-error";
import type { Reads } from "@/lib/sandbox/sandbox";
import { failedOutcome, toScriptResult } from "@/lib/sandbox/script-result";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import { createAssetReader, type AssetFolders } from "./assets";
import { Attempt, type AttemptContext } from "./attempt";
import { Chains } from "./chains";
import { Fleet } from "./fleet";
import { RUNNER_RUNTIMES, createLauncher, type RunnerRuntime } from "./launch";
import type { Runner } from "./runner";
import {
  findIdleRunner,
  findRunnerToFollow,
  findSharedRunner,
  inFairOrder,
  isBoundToShare,
  mayTakeRunner,
  wantsBlankRunner,
} from "./placement";
import { TaskQueue } from "./queue";
import { Task, type ScriptOptions } from "./task";
import { checkClocks, checkUsage } from "./watchdog";

export interface RunnerPoolOptions extends AssetFolders {
  limits?: SizeLimits;
  /** By default four for each processor and at least 16, as far as memory allows. */
  maxRunners?: number;
  /** How long an unused runner is kept. */
  idleMs?: number;
  /** By default bubblewrap goes around the runners wherever it works. */
  bubblewrap?: boolean;
}

export interface RunnerPoolStatus {
  /** Whether bubblewrap is around the runners. */
  isJailed: boolean;
  queued: number;
  runners: { runtime: RunnerRuntime; pid?: number; scripts: number }[];
}

const BUSY_TICK_MS = 25;
const IDLE_TICK_MS = 1000;
const BYTES_A_PLACE = 192 * MEGABYTE;
const CLOSED = failure("unavailable", "The server is shutting down.");
const NOT_AHEAD = failure("unavailable", "The script cannot run ahead of its step.");

/** A container may be allowed less than the machine has. */
const memoryBytes = () => Math.min(totalmem(), process.constrainedMemory() || Infinity);

const defaultMaxRunners = () =>
  Math.max(4, Math.min(Math.max(16, 4 * availableParallelism()), Math.floor(memoryBytes() / (256 * MEGABYTE))));

/** Runs scripts in child processes. No process starts before the first call. */
export class RunnerPool {
  private readonly limits: SizeLimits;
  private readonly maxRunners: number;
  private readonly queue = new TaskQueue();
  private readonly attemptContext: AttemptContext;
  private readonly chains: Chains;
  private readonly awaitingReady = new Set<{ resolve(): void; reject(error: Error): void }>();
  private fleet?: Fleet;
  private opening?: Promise<void>;
  private idleTimer?: NodeJS.Timeout;
  private busyTimer?: NodeJS.Timeout;
  /** What the runners had answered by then has been read, so a stall of the server makes none of them look held. */
  private heardAtMs = 0;
  private isDispatchDue = false;
  private isClosed = false;

  constructor(private readonly options: RunnerPoolOptions) {
    this.limits = options.limits ?? DEFAULT_SIZE_LIMITS;
    this.maxRunners = options.maxRunners ?? defaultMaxRunners();
    this.attemptContext = {
      limits: this.limits,
      reads: new LRUCache<string, Reads>({
        maxSize: 16 * MEGABYTE,
        sizeCalculation: (reads, key) => key.length + JSON.stringify(reads).length,
      }),
      requeue: (task) => {
        if (task.isAhead) this.refuse(task, NOT_AHEAD);
        else if (this.isClosed) this.refuse(task, CLOSED);
        else this.queue.pushFront(task);
      },
      changed: this.changed,
    };
    this.chains = new Chains(this.attemptContext);
  }

  /** A script's failure is a result. This rejects only when the signal aborts. */
  async run(job: ScriptJob, options: ScriptOptions): Promise<ScriptResult> {
    const claimed = this.chains.claim(job, options.signal);
    const result = claimed && (await claimed);
    options.signal.throwIfAborted();
    if (result) return result;
    const runtime = RUNNER_RUNTIMES.find((name) => name === job.runtime);
    if (!runtime) return this.refusal(failure("unavailable", `This server has no ${job.runtime} runtime.`));
    if (this.isClosed) return this.refusal(CLOSED);
    const task = new Task(job, runtime, options);
    this.queue.push(task);
    this.changed();
    return task.result;
  }

  /** Resolves when a JavaScript step would start at once. Rejects with a `StepError` that says what to do. */
  ready(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new StepError(CLOSED);
      this.awaitingReady.add({ resolve, reject });
      this.changed();
    });
  }

  status(): RunnerPoolStatus {
    const runners = (this.fleet?.runners ?? []).map(({ runtime, pid, attempts, followers }) => ({
      runtime,
      pid,
      scripts: attempts.length + followers.length,
    }));
    return { isJailed: this.fleet?.launcher.isJailed ?? false, queued: this.queue.size, runners };
  }

  /** Fails the scripts that are left, and resolves when every process has ended. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.opening;
    clearInterval(this.idleTimer);
    clearInterval(this.busyTimer);
    for (const runtime of RUNNER_RUNTIMES) this.cannotStart(runtime, CLOSED);
    await this.fleet?.close(CLOSED);
  }

  /** Dispatching waits for the caller to finish, so that it never sees a runner or an attempt halfway through a change. */
  private readonly changed = (): void => {
    if (this.isDispatchDue) return;
    this.isDispatchDue = true;
    queueMicrotask(() => {
      this.isDispatchDue = false;
      if (this.isClosed) return;
      if (this.fleet) this.dispatch(this.fleet);
      else this.opening ??= this.open().finally(() => (this.opening = undefined));
    });
  };

  private async open(): Promise<void> {
    const { root, bubblewrap = true, idleMs = 60_000 } = this.options;
    const { limits, maxRunners, changed, cannotStart } = this;
    try {
      const readAsset = createAssetReader(this.options);
      const launcher = await createLauncher(root, bubblewrap);
      const maxBytes = Math.min(maxRunners * BYTES_A_PLACE, memoryBytes() / 2);
      const fleet = new Fleet(launcher, { limits, maxRunners, maxBytes, idleMs, readAsset, changed, cannotStart });
      this.fleet = fleet;
      this.idleTimer = setInterval(() => this.watch(fleet), Math.min(IDLE_TICK_MS, idleMs)).unref();
      changed();
    } catch (error) {
      for (const runtime of RUNNER_RUNTIMES) cannotStart(runtime, toFailure(error));
    }
  }

  private dispatch(fleet: Fleet): void {
    const nowMs = performance.now();
    while (this.placeNext(fleet, nowMs));
    const { runners } = fleet;
    if (this.awaitingReady.size > 0) fleet.keepSpare("quickjs", nowMs);
    if (runners.some(({ runtime, hasBooted }) => runtime === "quickjs" && hasBooted))
      for (const waiter of this.awaitingReady) if (this.awaitingReady.delete(waiter)) waiter.resolve();
    const needsRunner = (task: Task) =>
      mayTakeRunner(task, runners, this.maxRunners) &&
      wantsBlankRunner(task, runners, this.heardAtMs, this.isBoundToShare(task, runners));
    fleet.provide(inFairOrder(this.queue.heads(), runners).filter(needsRunner));
  }

  private placeNext(fleet: Fleet, nowMs: number): boolean {
    const { runners } = fleet;
    for (const task of inFairOrder(this.queue.heads(), runners)) {
      const ahead = this.attemptContext.reads.has(task.key) ? findRunnerToFollow(task, runners) : undefined;
      const runner = ahead ?? this.findPlace(task, runners);
      if (!runner) continue;
      this.queue.takeHead(task);
      fleet.keepSpare(task.runtime, nowMs);
      this.busyTimer ??= setInterval(() => this.watch(fleet), BUSY_TICK_MS);
      const attempt = new Attempt(task, runner, this.attemptContext, ahead !== undefined);
      void attempt.begin();
      if (attempt.isRoutine) this.chains.sendAfter(task, runner);
      return true;
    }
    return false;
  }

  /** A script has a process to itself for as long as its flow's share of the pool lasts. */
  private findPlace(task: Task, runners: Runner[]): Runner | undefined {
    const mayTake = mayTakeRunner(task, runners, this.maxRunners);
    const willShare = !mayTake || this.isBoundToShare(task, runners);
    const own = mayTake ? findIdleRunner(task, runners, this.heardAtMs, willShare) : undefined;
    return own ?? (willShare ? findSharedRunner(task, runners) : undefined);
  }

  private isBoundToShare(task: Task, runners: Runner[]): boolean {
    return isBoundToShare(task, runners, this.queue.lengthOf(task.group), this.maxRunners);
  }

  private watch(fleet: Fleet): void {
    const nowMs = performance.now();
    // After a stall of the server itself, results that are already in the pipes must be read before anyone is judged.
    setImmediate(() => {
      this.heardAtMs = nowMs;
      for (const runner of fleet.runners) {
        checkClocks(runner, nowMs);
        void checkUsage(runner, nowMs);
      }
      fleet.releaseIdle(nowMs);
      if (fleet.runners.every(({ attempts }) => attempts.length === 0)) {
        clearInterval(this.busyTimer);
        this.busyTimer = undefined;
      }
      this.changed();
    });
  }

  private readonly cannotStart = (runtime: RunnerRuntime, cause: Failure): void => {
    for (const task of this.queue.takeAll((queued) => queued.runtime === runtime)) this.refuse(task, cause);
    if (runtime !== "quickjs") return;
    for (const waiter of this.awaitingReady) waiter.reject(new StepError(cause));
    this.awaitingReady.clear();
  };

  private refuse(task: Task, cause: Failure): void {
    task.finish(this.refusal(cause));
  }

  private refusal(cause: Failure): Promise<ScriptResult> {
    return toScriptResult(failedOutcome(cause), { logs: [], wallTimeMs: 0 }, this.limits);
  }
}

export const createRunnerPool = (options: RunnerPoolOptions): RunnerPool => new RunnerPool(options);
