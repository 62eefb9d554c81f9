import type { LRUCache } from "lru-cache";
import type { Failure } from "@/lib/flow/failure";
import { type SizeLimits } from "@/lib/flow/limits";
import type { LogLine } from "@/lib/flow/record";
import { toFailure } from "@/lib/flow/step-error";
import { TURN_MS } from "@/lib/sandbox/protocol";
import { brokenProtocol, type RunListener } from "@/lib/sandbox/remote";
import type { GuestOutcome, Packet, Reads } from "@/lib/sandbox/sandbox";
import { failedOutcome, sourceKey, toGuestJob, toScriptResult } from "@/lib/sandbox/script-result";
import { OpenCalls } from "../open-calls";
import type { Runner, Usage } from "./runner";
import type { Task } from "./task";

export interface AttemptContext {
  limits: SizeLimits;
  /** By scope and source, so that no runner's word is taken for another scope's scripts. */
  reads: LRUCache<string, Reads>;
  requeue(task: Task): void;
  /** The runner may now have room. */
  changed(): void;
}

/** Names of up to this length are read in well under a millisecond. */
const ROUTINE_NAMES_LENGTH = 16_384;

/** One try at a task on one runner. It keeps its place there until the runner is done with it, even if abandoned. */
export class Attempt implements RunListener {
  readonly sentAtMs = performance.now();
  startedAtMs?: number;
  abandonedAtMs?: number;
  isRoutine = false;
  isWaiting = false;
  hadCompany = false;
  /** Time that the other scripts in the runner took from this one. */
  creditMs = 0;
  namesLength = 0;
  /** The runner's first and latest measurements since the script started. */
  usage?: { first: Usage; last: Usage };
  /** Why the runner is being killed, as it concerns this script. */
  verdict?: Failure;
  readonly evicted?: () => void;
  private readonly logs: LogLine[] = [];
  private key = "";
  private calls?: OpenCalls;
  private cancelRun?: () => void;

  constructor(
    readonly task: Task,
    private readonly runner: Runner,
    private readonly context: AttemptContext,
  ) {
    if (task.runtime !== "v8" && !task.mustRunAlone) this.evicted = () => this.end(TURN_MS, () => this.retryAlone());
  }

  async begin(): Promise<void> {
    const { task, runner, context } = this;
    runner.scope = task.scope;
    runner.attempts.add(this);
    if (runner.attempts.size > 1) for (const attempt of runner.attempts) attempt.hadCompany = true;
    task.abandon = () => this.abandon();
    try {
      const key = (this.key = `${task.scope}\0${sourceKey(task.job.source)}`);
      let reads = context.reads.get(key);
      if (!reads) context.reads.set(key, (reads = await runner.sandbox.inspect(task.job.source)));
      if (this.abandonedAtMs !== undefined) return this.end(0, () => {});
      const job = toGuestJob(task.job, reads, context.limits);
      this.namesLength = job.namesJson.length;
      const isQuick = task.runtime === "quickjs" && this.namesLength <= ROUTINE_NAMES_LENGTH && !this.hadCompany;
      this.isRoutine = isQuick && job.limits.cpuMs === undefined && runner.cached.get(key) === true;
      this.cancelRun = runner.sandbox.run(job, this);
    } catch (error) {
      this.lost(toFailure(error));
    }
  }

  abandon(): void {
    this.abandonedAtMs ??= performance.now();
    this.calls?.close();
    this.cancelRun?.();
  }

  /** Gives up on a runner that is too busy to start the script. */
  move(): void {
    this.abandon();
    this.task.moves++;
    this.context.requeue(this.task);
  }

  started(): void {
    this.startedAtMs = performance.now();
  }

  waiting(): void {
    this.isWaiting = true;
    this.context.changed();
  }

  log(line: LogLine): void {
    this.logs.push(line);
  }

  async call(method: string, input: Packet): Promise<Packet> {
    if (this.abandonedAtMs !== undefined) throw new Error("The run was cancelled.");
    return (this.calls ??= new OpenCalls(this.task.options.bridge, this.context.limits)).call(method, input);
  }

  done(outcome: GuestOutcome): void {
    if (outcome.spent) this.runner.isRetiring = true;
    if (!this.isRoutine && !outcome.error) this.runner.cached.set(this.key, true);
    this.end(Math.min(outcome.cpuTimeMs, this.task.job.limits.timeoutMs), () => this.finish(outcome));
  }

  lost(cause: Failure): void {
    this.end(0, () => {
      // The fault may be another script's. One that has not called out has changed nothing, and can start again.
      const mayBeInnocent = this.hadCompany || (this.startedAtMs === undefined && !this.verdict);
      if (mayBeInnocent && !this.calls && !this.task.isRetry) {
        this.task.isRetry = true;
        return this.retryAlone();
      }
      const cpuMs = this.usage && !this.hadCompany ? this.usage.last.cpuMs - this.usage.first.cpuMs : 0;
      this.finish(failedOutcome(this.verdict ?? cause, Math.min(cpuMs, this.elapsedMs())));
    });
  }

  /** When its time began to count, if it has. */
  get timedFromMs(): number | undefined {
    return this.isRoutine ? this.sentAtMs : this.startedAtMs;
  }

  elapsedMs(nowMs = performance.now()): number {
    return nowMs - (this.timedFromMs ?? nowMs);
  }

  private finish(outcome: GuestOutcome): void {
    this.task.finish(toScriptResult(outcome, { logs: this.logs, wallTimeMs: this.elapsedMs() }, this.context.limits));
  }

  private retryAlone(): void {
    if (this.calls) return this.finish(failedOutcome(brokenProtocol("back a script that had already called out")));
    this.task.mustRunAlone = true;
    this.context.requeue(this.task);
  }

  private end(heldThreadMs: number, conclude: () => void): void {
    const { runner } = this;
    runner.attempts.delete(this);
    for (const other of runner.attempts) other.creditMs += heldThreadMs;
    this.calls?.close();
    if (runner.isIdle) runner.idleSinceMs = performance.now();
    if (runner.isIdle && runner.isRetiring) runner.release();
    if (this.abandonedAtMs === undefined) conclude();
    this.context.changed();
  }
}
