// BullMQ decides which worker gets a run, and when a worker counts as dead. A job is only a run's id.
import { setTimeout as sleep } from "node:timers/promises";
import {
  createPostgresBackend,
  Queue,
  WaitingError,
  Worker,
  type PgPool,
  type PostgresConnectionOptions,
  type PostgresQueueBackend,
} from "bullmq";
import { logFault } from "../../base/log";
import type { Settings } from "../../base/settings";

const QUEUE = "runs";
const RETRY_MS = 1000;
const KEPT_EVENTS = 100;
const JOBS_A_STATEMENT = 1000;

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
    add: (jobId: string) => queue.add("run", {}, { jobId }),

    /** Gives a job to each of these runs that has none. */
    async addMissing(runIds: string[]): Promise<void> {
      const known = new Set(await queue.getRanges(["wait", "active"], 0, -1));
      const jobs = runIds.filter((id) => !known.has(id)).map((jobId) => ({ name: "run", data: {}, opts: { jobId } }));
      for (let at = 0; at < jobs.length; at += JOBS_A_STATEMENT)
        await queue.addBulk(jobs.slice(at, at + JOBS_A_STATEMENT));
    },

    close: () => queue.close(),
  };
}

class PatientWorker extends Worker<unknown, void, string, PostgresQueueBackend, number, PostgresConnectionOptions> {
  /** BullMQ pauses only after a refused connection, and would ask a database that is starting up without rest. */
  protected override async moveToActive(token: string, name?: string) {
    return super.moveToActive(token, name).catch(async (error: unknown) => {
      await sleep(RETRY_MS);
      throw error;
    });
  }
}

/** `carryOut` gives false when it has handed the run back. Gives the function that stops taking jobs. */
export async function startWorker(
  connection: PgPool,
  { maxActiveRuns, takeoverMs }: Settings,
  carryOut: (runId: string) => Promise<boolean>,
): Promise<() => Promise<void>> {
  const worker = new PatientWorker(
    QUEUE,
    async (job, token) => {
      if (await carryOut(job.id ?? "")) return;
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
    createPostgresBackend,
  );
  worker.on("error", report).on("failed", (job, error) => logFault(`taking up run ${job?.id}`, error));
  await worker.waitUntilReady();
  return () => worker.close();
}
