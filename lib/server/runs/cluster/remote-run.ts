import { randomUUID } from "node:crypto";
import { allSteps } from "@/lib/flow/graph";
import { ApiError, type Run, type RunEvent, type RunSummary } from "@/lib/sdk";
import { runSummarySchema } from "@/lib/sdk/runs";
import type { Database } from "../../db";
import { logFault } from "../../base/log";
import type { LocalRuns } from "../local-runs";
import { RunFeed } from "../run-feed";
import type { RunRequest, StartedRun } from "../run-request";
import type { Bus } from "../../db/bus";
import { newsTopic, RUN_MESSAGES, REPEAT_MS, viewTopic, type News, type RunMessage, type ViewQuestion } from "./topics";

export interface Cluster {
  db: Database;
  bus: Bus;
  local: LocalRuns;
  /** The runs whose end someone in this process is waiting for. */
  awaited: Set<RemoteRun>;
}

/** A run that any worker may have, or none yet. */
export class RemoteRun implements StartedRun {
  #stored: Promise<void> = Promise.resolve();
  #watch?: { listening: Promise<unknown>; finished: Promise<void>; end(error?: unknown): void };
  #request?: RunRequest;
  #hasReplied = false;
  #isOver = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly projectId: string,
    public summary: RunSummary,
  ) {}

  /** For a new run. Its caller is listening before any worker can have it. */
  start(request: RunRequest, store: () => Promise<void>, enqueue: () => Promise<void>): this {
    this.#request = request;
    const listening = request.isAccepted ? undefined : this.#watching().listening;
    this.#stored = Promise.all([store(), listening]).then(enqueue);
    this.#stored.catch((error: unknown) => this.giveUp(error));
    return this;
  }

  get finished(): Promise<void> {
    return this.#watching().finished;
  }

  stored(): Promise<void> {
    return this.#stored;
  }

  async view(withPasses: boolean): Promise<Run> {
    const { db, bus } = this.cluster;
    const { id: runId, finishedAt, status } = this.summary;
    const holder = finishedAt === null && status !== "waiting" && (await db.pending.holderOf(runId));
    const [live] = holder
      ? await bus.ask<Run | null>(viewTopic(holder), { runId, withPasses } satisfies ViewQuestion)
      : [];
    if (live) return live;
    const stored = await db.runs.find(this.projectId, runId, withPasses);
    if (!stored) throw new ApiError(404, "NOT_FOUND", `Run ${runId} was deleted.`);
    const { flow, ctx, ...run } = stored;
    return run;
  }

  async *follow(signal: AbortSignal): AsyncGenerator<RunEvent> {
    const feed = new RunFeed();
    const followAt = `steps.${randomUUID()}`;
    const unsubscribe = await this.cluster.bus.listen<RunEvent>(followAt, (event) => {
      if (!("key" in event)) return;
      const place = { key: event.key, passes: event.passes };
      if (event.type === "step-started") feed.report(place, undefined, event.progress, event.reply);
      else feed.report(place, event.record);
    });
    const stopTelling = this.#tell({ followAt });
    this.finished.finally(() => feed.end()).catch(() => {});
    const told = new Set<string>();
    try {
      for await (const event of feed.follow(signal)) {
        if (event.type === "step-finished") told.add(event.key);
        yield event;
      }
    } finally {
      stopTelling();
      void unsubscribe();
    }
    if (signal.aborted) return;
    // A quick run ends before its worker hears that anyone is following.
    await this.finished;
    for (const [key, record] of Object.entries((await this.view(false)).steps))
      if (!told.has(key)) yield { type: "step-finished", key, passes: [], record };
  }

  async cancel(): Promise<void> {
    const { db, local } = this.cluster;
    await this.#watching().listening;
    await db.pending.markCancelled(this.summary.id);
    // One that no worker has is ended here, so that cancelling needs no free worker.
    (await local.takeUp(this.summary.id, { onlyIfFree: true }))?.cancel();
    this.finished.finally(this.#tell({ cancel: true })).catch(() => {});
  }

  /** The database says that the run has ended, and its worker has not. */
  async endUnheard(): Promise<void> {
    await this.#stored;
    const { flow, ctx, ...run } = (await this.cluster.db.runs.find(this.projectId, this.summary.id, false)) ?? {};
    if (this.#isOver || !flow)
      return this.giveUp(new ApiError(404, "NOT_FOUND", `Run ${this.summary.id} was deleted.`));
    const summary = runSummarySchema.parse(run);
    if (summary.finishedAt === null && summary.status !== "waiting") return;
    const mayHaveReplied =
      summary.finishedAt && this.#request?.respond && allSteps(flow).some(({ step }) => step.kind === "respond");
    if (mayHaveReplied && !this.#hasReplied)
      return this.giveUp(new ApiError(503, "UNAVAILABLE", `Run ${summary.id} has ended, but its answer was lost.`));
    this.#hear({ ended: summary });
  }

  /** Stops waiting. The run itself is not touched. */
  giveUp(error: unknown): void {
    this.#watch?.end(error);
  }

  /** Repeats the message until the returned function is called, because the run may change hands. */
  #tell(message: Omit<RunMessage, "runId">): () => void {
    const send = () => this.cluster.bus.tell(RUN_MESSAGES, { ...message, runId: this.summary.id });
    const timer = setInterval(send, REPEAT_MS);
    send();
    return () => clearInterval(timer);
  }

  #hear({ reply, ended }: News): void {
    if (reply) {
      this.#hasReplied = true;
      this.#request?.respond?.(reply);
      // Its caller has gone with the answer.
      if (this.#request?.respond) this.giveUp(new ApiError(409, "CONFLICT", "The call has been answered."));
    }
    if (!ended) return;
    this.summary = ended;
    this.#watch?.end();
  }

  #watching() {
    if (this.#watch) return this.#watch;
    const { bus, awaited } = this.cluster;
    const listening = bus.listen<News>(newsTopic(this.summary.id), (news) => this.#hear(news));
    let end: (error?: unknown) => void = () => {};
    const finished = new Promise<void>((resolve, reject) => {
      end = (error) => {
        this.#isOver = true;
        if (awaited.delete(this)) listening.then((unsubscribe) => unsubscribe()).catch(() => {});
        if (error) reject(error);
        else resolve();
      };
    });
    finished.catch(() => {});
    listening.catch(end);
    awaited.add(this);
    return (this.#watch = { listening, finished, end });
  }
}

/** Gives a check to repeat. An end is taken for unheard only at the second look, when its message would have come. */
export function createEndCheck({ db, awaited }: Cluster): () => Promise<void> {
  let suspects = new Set<RemoteRun>();
  return async () => {
    const runs = [...awaited];
    const pending = new Set(await db.pending.among(runs.map(({ summary }) => summary.id)));
    const gone = runs.filter((run) => awaited.has(run) && !pending.has(run.summary.id));
    for (const run of gone.filter((one) => suspects.has(one)))
      run.endUnheard().catch((error: unknown) => logFault(`reading run ${run.summary.id}`, error));
    suspects = new Set(gone);
  };
}
