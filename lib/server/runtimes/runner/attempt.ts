import type { LRUCache } from "lru-cache";
import type { Failure } from "@/lib/flow/failure";
import { type SizeLimits } from "@/lib/flow/limits";
import { joinReadings } from "@/lib/flow/readings";
import type { LogLine } from "@/lib/flow/record";
import { failure, toFailure } from "@/lib/flow/step-error";
import { ROUTINE_NAMES_LENGTH, TURN_MS } from "@/lib/sandbox/protocol";
import { brokenProtocol, type RunListener } from "@/lib/sandbox/remote";
import type { GuestOutcome, Packet, Reads } from "@/lib/sandbox/sandbox";
import { failedOutcome, toGuestJob, toScriptResult } from "@/lib/sandbox/script-result";
import { FED_VALUE } from "@/lib/script/fed-value";
import { letOthersIn, LONG_TEXT } from "../../base/long-work";
import { OpenCalls } from "../open-calls";
import type { Runner, Usage } from "./runner";
import type { Task } from "./task";
import { TaskCalls } from "./task-calls";

export interface AttemptContext {
  limits: SizeLimits;
  /** By scope and source, so that no runner's word is taken for another scope's scripts. */
  reads: LRUCache<string, Reads>;
  requeue(task: Task): void;
  /** The runner may now have room. */
  changed(): void;
}

const FED_TEXT = JSON.stringify(FED_VALUE);

const INTERRUPTED = failure(
  "unavailable",
  "The script's process was ended, as this run or another of the same flow got stuck in it or ran out of memory. The script could not start again without the risk of making a call twice.",
);

/** One try at a task on one runner. It keeps its place there until the runner is done with it, even if abandoned. */
export class Attempt implements RunListener {
  sentAtMs = performance.now();
  startedAtMs?: number;
  abandonedAtMs?: number;
  isRoutine = false;
  isWaiting = false;
  /** It has kept its runner for too long for others to follow it. */
  isHeld = false;
  hadCompany = false;
  /** Time that the other scripts in the runner took from this one. */
  creditMs = 0;
  namesLength = 0;
  /** The runner's first and latest measurements since the script started. */
  usage?: { first: Usage; last: Usage };
  /** Why the runner is being killed, as it concerns this script. */
  verdict?: Failure;
  readonly evicted?: () => void;
  readonly dropped?: () => void;
  private readonly logs: LogLine[] = [];
  private cancelRun?: () => void;

  constructor(
    readonly task: Task,
    private readonly runner: Runner,
    private readonly context: AttemptContext,
    follows: boolean,
  ) {
    if (follows) this.dropped = () => this.end(0, () => context.requeue(task));
    if (task.runtime !== "v8" && !task.mustRunAlone) this.evicted = () => this.end(TURN_MS, () => this.takeBack());
  }

  async begin(): Promise<void> {
    const { task, runner, context } = this;
    runner.scope = task.scope;
    runner.runCount++;
    runner.groups.set(task.group, true);
    if (this.dropped) runner.followers = [...runner.followers, this];
    else runner.attempts = [...runner.attempts, this];
    if (runner.attempts.length > 1) for (const attempt of runner.attempts) attempt.hadCompany = true;
    task.abandon = () => this.abandon();
    try {
      const { key } = task;
      let reads = context.reads.get(key);
      if (!reads) context.reads.set(key, (reads = await runner.sandbox.inspect(task.job.source)));
      const job = toGuestJob(task.job, reads, context.limits);
      if (task.readings.length > 0)
        job.repeat = { readings: joinReadings([job.repeat?.readings ?? {}, ...task.readings]) };
      this.namesLength = job.namesJson.length;
      if (this.dropped && this.namesLength > ROUTINE_NAMES_LENGTH) return this.end(0, () => this.move());
      if (this.namesLength > LONG_TEXT) await letOthersIn();
      if (this.abandonedAtMs !== undefined) return this.end(0, () => {});
      const isQuick = task.runtime === "quickjs" && this.namesLength <= ROUTINE_NAMES_LENGTH && !this.hadCompany;
      this.isRoutine = isQuick && job.limits.cpuMs === undefined && runner.cached.get(key) !== undefined;
      this.cancelRun = runner.sandbox.run(job, this);
    } catch (error) {
      this.lost(toFailure(error));
    }
  }

  get fedFor(): string | undefined {
    return this.task.isAhead ? FED_TEXT : undefined;
  }

  abandon(): void {
    this.abandonedAtMs ??= performance.now();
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
    if (!this.task.isAhead || this.abandonedAtMs !== undefined) return;
    this.runner.cached.set(this.task.key, "lasting");
    this.move();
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
    const { task, context } = this;
    const mayShare = this.evicted !== undefined;
    if (mayShare && input.readings) task.readings.push(input.readings);
    task.calls ??= new TaskCalls(new OpenCalls(task.options.bridge, context.limits), mayShare, () => {
      task.abandon?.();
      this.finish(failedOutcome(INTERRUPTED));
    });
    return task.calls.call(method, input);
  }

  done(outcome: GuestOutcome): void {
    if (outcome.spent) this.runner.isRetiring = true;
    const pace = this.startedAtMs === undefined ? (outcome.readings ? "quick" : "pure") : "lasting";
    if (!outcome.error && this.runner.cached.peek(this.task.key) !== pace) this.runner.cached.set(this.task.key, pace);
    // A script that has started again and left out a call would give a result that hides what it did.
    const result = this.task.calls?.isBehind ? failedOutcome(INTERRUPTED) : outcome;
    this.end(Math.min(outcome.cpuTimeMs, this.task.job.limits.timeoutMs), () => this.finish(result));
  }

  lost(cause: Failure): void {
    if (this.runner.followers.includes(this)) return this.end(0, () => this.move());
    this.end(0, () => {
      // The fault may be another script's. Alone in a process, each shows whether it was its own.
      const mayBeInnocent = this.hadCompany || (this.startedAtMs === undefined && !this.verdict);
      if (mayBeInnocent && !this.task.isRetry && (this.task.calls?.rewind() ?? true)) {
        this.task.isRetry = true;
        return this.retryAlone();
      }
      if (this.hadCompany && this.verdict) return this.finish(failedOutcome(INTERRUPTED));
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

  private takeBack(): void {
    if (this.task.calls) this.finish(failedOutcome(brokenProtocol("back a script that had already called out")));
    else this.retryAlone();
  }

  private retryAlone(): void {
    this.task.mustRunAlone = true;
    this.context.requeue(this.task);
  }

  private end(heldThreadMs: number, conclude: () => void): void {
    const { runner } = this;
    runner.followers = runner.followers.filter((other) => other !== this);
    runner.attempts = runner.attempts.filter((other) => other !== this);
    for (const other of runner.attempts) other.creditMs += heldThreadMs;
    const [next] = runner.followers;
    if (next && runner.attempts.length === 0 && !runner.sandbox.isClosed) {
      next.sentAtMs = performance.now();
      runner.attempts = [next];
      runner.followers = runner.followers.slice(1);
    }
    if (runner.isIdle) runner.idleSinceMs = performance.now();
    if (runner.isIdle && runner.isRetiring) runner.release();
    if (this.abandonedAtMs === undefined) conclude();
    this.context.changed();
  }
}
