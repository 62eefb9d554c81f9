import { ApiError, type RunSummary } from "@/lib/sdk";
import type { Access } from "../project/auth/access";
import type { Database } from "../db";
import type { Executor } from "./executor";
import { logFault } from "../base/log";
import type { Settings } from "../base/settings";
import { createLocalRuns, type LocalRuns } from "./local-runs";
import { RunQueue } from "./run-queue";
import type { RunRequest, StartedRun } from "./run-request";

/** Gets runs to the process that carries them out: this one, or any worker. */
export interface Dispatcher {
  local: LocalRuns;
  /** Takes up the runs that are waiting in the database. */
  open(): Promise<void>;
  hasRoom(queueKey: string): boolean;
  start(request: RunRequest): StartedRun;
  going(projectId: string, id: string): Promise<StartedRun | undefined>;
  goingOfFlow(flowId: string): Promise<StartedRun[]>;
  countQueued(): Promise<number>;
  drain(graceMs: number): Promise<void>;
}

export interface DispatcherParts {
  db: Database;
  access: Access;
  executor: Executor;
  settings: Settings;
  onEnd(summary: RunSummary): void;
}

export const queueFull = ({ maxQueuedRuns }: Settings): ApiError =>
  new ApiError(429, "QUEUE_FULL", `The queue is at its limit of ${maxQueuedRuns} waiting runs. Try again shortly.`);

/** For the one process that has an SQLite database. */
export function createSoleDispatcher(parts: DispatcherParts): Dispatcher {
  const { db, settings } = parts;
  const queue = new RunQueue(settings.maxActiveRuns, settings.maxQueuedRuns);
  const handOn = (runId: string): Promise<unknown> => local.storage.retry(() => local.takeUp(runId));
  const local = createLocalRuns({ ...parts, queue, handOn });
  return {
    local,
    async open() {
      for (const { runId } of await db.pending.list()) {
        const report = (error: unknown) => logFault(`taking up run ${runId}`, error);
        // A full disk must not keep the server from starting.
        const run = await local.takeUp(runId).catch(() => void handOn(runId).catch(report));
        // Its caller is gone, so it only fails. Until it has, the same call would pass for a duplicate of it.
        if (run && !run.request.isAccepted) await run.finished.catch(() => {});
      }
    },
    hasRoom: (queueKey) => queue.hasRoom(queueKey),
    start: local.begin,
    async going(projectId, id) {
      const run = await local.find(id);
      return run?.request.user.projectId === projectId ? run : undefined;
    },
    goingOfFlow: async (flowId) => local.all().filter(({ request }) => request.flowId === flowId),
    countQueued: async () => local.all().filter(({ summary }) => summary.status === "queued").length,
    drain: local.drain,
  };
}
