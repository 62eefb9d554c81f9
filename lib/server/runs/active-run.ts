import type { RunUser } from "@/lib/engine/options";
import type { RunResult } from "@/lib/flow/record";
import { failure } from "@/lib/flow/step-error";
import type { Run, RunSource, RunSummary } from "@/lib/sdk";
import type { Database } from "../db";
import type { Execution, Executor } from "../executor";
import { logFault } from "../log";
import { presentSteps } from "./pass-summary";
import { RunFeed } from "./run-feed";
import type { RunQueue } from "./run-queue";
import { endTimes, newRunSummary } from "./run-summary";

/** A run that ends sooner is written once, at its end. A longer one is written now too, so that it is listed. */
const SHORT_RUN_MS = 200;

export const SERVER_STOPPED = { ...failure("unavailable", "The server stopped before this run finished."), step: "" };
const SERVER_FAULT = { ...failure("unavailable", "The server failed during this run. Its log says why."), step: "" };

export interface RunRequest extends Omit<Execution, "info" | "signal" | "observer"> {
  user: RunUser;
  flowId: string | null;
  version: number | null;
  source: RunSource;
  /** Store the run before any step runs, for a caller that will not wait for its end. */
  storeFirst?: boolean;
  /** Stored together with the run. */
  dedupeKey?: string;
}

/** A project's inline flows count as one. */
export const queueKeyOf = ({ flowId, user }: RunRequest): string => flowId ?? user.projectId;

/** A run from its arrival until its end is stored. */
export class ActiveRun {
  readonly feed = new RunFeed();
  /** Resolves once the end is stored, and rejects only if it could not be. */
  readonly finished: Promise<void>;
  summary: RunSummary;

  readonly #abort = new AbortController();
  #content: Pick<RunResult, "output" | "state" | "steps"> = { output: null, state: {}, steps: {} };
  #hasRow = false;
  #lastWrite?: Promise<void>;

  constructor(
    readonly request: RunRequest,
    private readonly services: { db: Database; executor: Executor; queue: RunQueue },
  ) {
    const { flow, flowId, version, source, mode = "flow", step = null } = request;
    const { turn, leave } = services.queue.enter(queueKeyOf(request), this.#abort.signal);
    const status = turn ? "queued" : "running";
    this.summary = newRunSummary({ flowId, flowName: flow.name, version, source, mode, step, status });
    this.finished = this.#execute(turn)
      .finally(leave)
      .then(() => this.#write())
      .finally(() => this.feed.end());
  }

  view(withPasses: boolean): Run {
    return { ...this.summary, ...this.#content, steps: presentSteps(this.#content.steps, withPasses) };
  }

  /** Resolves when the run has a row, whether or not it has ended. */
  async stored(): Promise<void> {
    if (!this.#hasRow) await (this.#lastWrite ?? this.#write());
  }

  cancel(): void {
    this.#abort.abort();
  }

  /** Ends the run as failed, because the server is stopping. */
  interrupt(): void {
    this.#abort.abort(SERVER_STOPPED);
  }

  /** Writes go one at a time, and each stores the run as it then is. */
  #write(): Promise<void> {
    const { user, flow, ctx = {}, dedupeKey } = this.request;
    const save = async () => {
      const ended = this.summary.finishedAt !== null;
      await this.services.db.runs.save({
        projectId: user.projectId,
        summary: this.summary,
        content: { ctx, ...this.#content, ...(!ended && { steps: {} }) },
        first: this.#hasRow ? undefined : { flow, dedupeKey },
      });
      this.#hasRow = true;
    };
    return (this.#lastWrite = this.#lastWrite?.then(save, save) ?? save());
  }

  async #execute(turn?: Promise<void>): Promise<void> {
    const report = (error: unknown) => logFault(`storing run ${this.summary.id}`, error);
    if (this.request.storeFirst) await this.stored();
    const timer = setTimeout(() => this.stored().catch(report), SHORT_RUN_MS);
    const { signal } = this.#abort;
    if (turn) {
      await turn;
      this.summary = { ...this.summary, status: "running" };
      if (this.#lastWrite && !signal.aborted) this.#write().catch(report);
    }

    const startedAtMs = performance.now();
    const { status, error, ...content } = signal.aborted
      ? { ...this.#content, status: "cancelled" as const, error: null }
      : await this.#runSteps();
    clearTimeout(timer);
    const wasInterrupted = status === "cancelled" && signal.reason === SERVER_STOPPED;
    const outcome = wasInterrupted ? { status: "failed" as const, error: SERVER_STOPPED } : { status, error };
    this.#content = content;
    this.summary = { ...this.summary, ...outcome, ...endTimes(startedAtMs) };
  }

  async #runSteps(): Promise<RunResult> {
    const { user, flowId, version, source } = this.request;
    const environment = source === "manual" ? "test" : "production";
    try {
      return await this.services.executor.run({
        ...this.request,
        info: { runId: this.summary.id, flowId, version, environment, startedAt: new Date().toISOString(), user },
        signal: this.#abort.signal,
        observer: {
          stepStarted: (place) => this.feed.report(place),
          stepProgress: (key, text) => this.feed.progress(key, text),
          stepFinished: (place, record) => {
            if (place.passes.length === 0) this.#content.steps[place.key] = record;
            this.feed.report(place, record);
          },
        },
      });
    } catch (error) {
      logFault(`running ${this.summary.id}`, error);
      return { ...this.#content, status: "failed", error: SERVER_FAULT };
    }
  }
}
