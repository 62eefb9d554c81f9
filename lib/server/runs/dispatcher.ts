import { ApiError, type RunSummary } from "@/lib/sdk";
import type { Access } from "../project/auth/access";
import type { Database } from "../db";
import type { Executor } from "./executor";
import type { Room } from "../base/room";
import type { Settings } from "../base/settings";
import { createBacklog } from "./backlog";
import { createLocalRuns, type LocalRuns } from "./local-runs";
import { RunQueue } from "./run-queue";
import type { RunRequest, StartedRun } from "./run-request";
import { createSuspended } from "./suspended";

/** Gets runs to the process that carries them out: this one, or any worker. */
export interface Dispatcher {
  local: LocalRuns;
  /** Takes up the runs that are waiting in the database. */
  open(): Promise<void>;
  hasRoom(queueKey: string): boolean;
  start(request: RunRequest): StartedRun;
  /** Gives nothing for a run that is suspended. */
  going(projectId: string, id: string): Promise<StartedRun | undefined>;
  /** Resolves once the run has ended, wherever it was. */
  cancel(projectId: string, id: string): Promise<void>;
  /** A suspended run may have come due. */
  poke(): void;
  goingOfFlow(flowId: string): Promise<StartedRun[]>;
  countQueued(): Promise<number>;
  drain(graceMs: number): Promise<void>;
}

export interface DispatcherParts {
  db: Database;
  room: Room;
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
  const suspended = createSuspended(
    parts,
    () => dispatcher,
    (runId) => backlog.addWoken(runId),
  );
  const local = createLocalRuns({ ...parts, queue, handOn, family: suspended });
  const backlog = createBacklog(db, local, parts.room);
  const all = (): StartedRun[] => [...local.all(), ...backlog.all()];
  const dispatcher: Dispatcher = {
    local,
    cancel: suspended.cancel,
    poke: suspended.poke,
    open: () => backlog.open().then(suspended.start),
    hasRoom: (queueKey) => queue.hasRoom(queueKey),
    start: local.begin,
    async going(projectId, id) {
      const run = await local.find(id);
      return run?.request.user.projectId === projectId ? run : backlog.find(projectId, id);
    },
    goingOfFlow: async (flowId) => all().filter(({ summary }) => summary.flowId === flowId),
    countQueued: async () => all().filter(({ summary }) => summary.status === "queued").length,
    async drain(graceMs) {
      backlog.stop();
      await Promise.all([suspended.stop(), local.drain(graceMs)]);
      // For those that woke meanwhile.
      await local.drain(0);
    },
  };
  return dispatcher;
}
