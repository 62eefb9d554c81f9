// BullMQ holds the runs that wait, and decides when a worker counts as dead. A job is a run's id, named by its queue key.
import { createPostgresBackend, Queue, WaitingError, type PgPool } from "bullmq";
import { logFault } from "../../base/log";
import type { Settings } from "../../base/settings";
import { FairWorker, RETRY_MS } from "./fair-worker";

const QUEUE = "runs";
const KEPT_EVENTS = 100;

const report = (error: unknown) => logFault("using the queue", error);

export function openJobs(connection: PgPool) {
  const options = {
    connection,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: KEPT_EVENTS } },
  };
  const queue = new Queue(QUEUE, options, createPostgresBackend).on("error", report);
  return {
    /** Adding a run that has a job does nothing. */
    add: (jobId: string, queueKey: string) => queue.add(queueKey, {}, { jobId }),

    runIds: async () => new Set(await queue.getRanges(["wait", "active"], 0, -1)),

    close: () => queue.close(),
  };
}

/** A run is let go when it is suspended, or was not there to be taken. */
export type JobEnd = "ended" | "handed-back" | "let-go";

interface Work {
  carryOut(runId: string, queueKey: string): Promise<JobEnd>;
  /** Called once the job is gone. */
  afterLettingGo(runId: string): Promise<unknown>;
}

/** Gives the function that stops taking jobs. */
export async function startWorker(
  connection: PgPool,
  { maxActiveRuns, takeoverMs }: Settings,
  { carryOut, afterLettingGo }: Work,
): Promise<() => Promise<void>> {
  const letGo = new WeakSet<object>();
  const worker = new FairWorker(
    QUEUE,
    async (job, token) => {
      const end = await carryOut(job.id ?? "", job.name);
      if (end === "let-go") letGo.add(job);
      if (end !== "handed-back") return;
      await job.moveToWait(token);
      throw new WaitingError();
    },
    {
      connection,
      concurrency: maxActiveRuns,
      lockDuration: takeoverMs,
      stalledInterval: Math.ceil(takeoverMs / 4),
      // A run counts its own crashes.
      maxStalledCount: 1_000_000,
      runRetryDelay: RETRY_MS,
    },
  );
  worker.on("error", report).on("failed", (job, error) => logFault(`taking up run ${job?.id}`, error));
  worker.on("completed", (job) => void (letGo.has(job) && afterLettingGo(job.id ?? "").catch(report)));
  await worker.waitUntilReady();
  worker.run().catch(report);
  return () => worker.close();
}
