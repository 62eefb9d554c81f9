import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Halt, type Bridge } from "@/lib/actions/call";
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE } from "@/lib/flow/limits";
import type { LogLine } from "@/lib/flow/record";
import { failure } from "@/lib/flow/step-error";
import { servePacket } from "@/lib/sandbox/packet";
import type { GuestJob, GuestOutcome, Reads } from "@/lib/sandbox/sandbox";
import {
  GRACE_MS,
  START_TIMEOUT_MS,
  failedOutcome,
  sourceKey,
  startTooSlow,
  timedOut,
} from "@/lib/sandbox/script-result";
import type { Source } from "@/lib/script/job";
import type { Texts } from "./large-texts";
import { openSandbox, type PreviewRuntime, type PreviewSandbox } from "./open-sandbox";

export interface Execution {
  outcome: GuestOutcome;
  logs: LogLine[];
  wallTimeMs: number;
}

export type OnFinding = (json: string) => void;

const STOPPED = failure("cancelled", "The preview was stopped.");

/** One runtime's worker, which takes one script at a time, and the spare that replaces it when it has to be stopped. */
export class Lane {
  private readonly inTurn = pLimit(1);
  private readonly reads = new LRUCache<string, Reads>({
    maxSize: 4 * MEGABYTE,
    sizeCalculation: (_, key) => key.length,
  });
  private current?: PreviewSandbox;
  private spare?: PreviewSandbox;

  constructor(private readonly runtime: PreviewRuntime) {}

  warm(): PreviewSandbox {
    if (this.current && !this.current.isClosed) return this.current;
    this.current = this.spare && !this.spare.isClosed ? this.spare : openSandbox(this.runtime);
    this.spare = undefined;
    return this.current;
  }

  /** Ends the worker that has run scripts. The spare has run none. */
  forget(): void {
    this.current?.close(STOPPED);
    this.reads.clear();
  }

  dispose(): void {
    this.forget();
    this.spare?.close(STOPPED);
  }

  /** Rejects with a `StepError` if the worker is lost. */
  async inspect(source: Source, signal: AbortSignal): Promise<Reads> {
    const key = sourceKey(source);
    const reads =
      this.reads.get(key) ??
      (await this.withWorker(signal, (sandbox) => {
        const timer = setTimeout(() => sandbox.close(startTooSlow()), START_TIMEOUT_MS);
        return sandbox.inspect(source).finally(() => clearTimeout(timer));
      }));
    this.reads.set(key, reads);
    return reads;
  }

  async run(job: GuestJob, texts: Texts, signal: AbortSignal, bridge: Bridge, finding?: OnFinding): Promise<Execution> {
    const execution = await this.withWorker(signal, (sandbox) => {
      sandbox.hold(texts);
      return execute(sandbox, job, signal, bridge, finding);
    });
    // Only now, so that loading it never competes with the first preview.
    if (this.current && !this.current.isClosed) this.spare ??= openSandbox(this.runtime);
    return execution;
  }

  private withWorker<Result>(signal: AbortSignal, work: (sandbox: PreviewSandbox) => Promise<Result>): Promise<Result> {
    return this.inTurn(() => {
      signal.throwIfAborted();
      return work(this.warm());
    });
  }
}

/** Resolves when the worker is free again. A script that is no longer wanted has a moment to end before its worker does. */
function execute(
  sandbox: PreviewSandbox,
  job: GuestJob,
  signal: AbortSignal,
  bridge: Bridge,
  finding?: OnFinding,
): Promise<Execution> {
  return new Promise((resolve) => {
    const logs: LogLine[] = [];
    let startedAtMs: number | undefined;
    let verdict: Failure | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;

    function stopIn(delayMs: number, cause: Failure) {
      clearTimeout(timer);
      timer = setTimeout(() => sandbox.close(cause), delayMs);
    }
    function abandon(cause: Failure) {
      if (verdict) return;
      verdict = cause;
      cancel();
      if (startedAtMs !== undefined) stopIn(GRACE_MS, cause);
    }
    const onAbort = () => abandon(STOPPED);
    function finish(outcome: GuestOutcome) {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      if (outcome.spent) sandbox.close(STOPPED);
      const wallTimeMs = startedAtMs === undefined ? 0 : performance.now() - startedAtMs;
      resolve({ outcome: verdict ? { ...outcome, error: verdict } : outcome, logs, wallTimeMs });
    }

    stopIn(START_TIMEOUT_MS, startTooSlow());
    signal.addEventListener("abort", onAbort);
    const cancel = sandbox.run(job, {
      started() {
        startedAtMs = performance.now();
        stopIn(GRACE_MS + (verdict ? 0 : job.limits.timeoutMs), timedOut(job.limits));
      },
      log: (line) => void logs.push(line),
      call: (method, packet) =>
        servePacket(method, packet, bridge, job.limits.jsonDepth).catch((error: unknown) => {
          if (!(error instanceof Halt)) throw error;
          abandon(error.failure);
          return new Promise<never>(() => {});
        }),
      finding,
      done: finish,
      lost: (cause) => finish(failedOutcome(cause)),
    });
  });
}
