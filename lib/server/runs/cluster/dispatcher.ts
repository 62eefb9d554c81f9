import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type RunSummary } from "@/lib/sdk";
import { logFault } from "../../base/log";
import { Room } from "../../base/room";
import type { ActiveRun } from "../active-run";
import { queueFull, type Dispatcher, type DispatcherParts } from "../dispatcher";
import { loadInRoom } from "../load-in-room";
import { createLocalRuns } from "../local-runs";
import { RunQueue } from "../run-queue";
import { openingOf, queueKeyOf, summaryOf, type RunRequest } from "../run-request";
import { createSuspended } from "../suspended";
import type { Bus } from "../../db/bus";
import { openJobs, startWorker, type JobEnd } from "./jobs";
import { answerPeers } from "./answer-peers";
import { createEndCheck, RemoteRun, type Cluster } from "./remote-run";
import { repeat } from "./repeat";
import { newsTopic, REPEAT_MS, type News } from "./topics";

/** How long the count of waiting runs is trusted while it is well below the limit. */
const RECOUNT_MS = 1000;
/** A worker that cannot reach the database cannot say goodbye to it either. */
const CLOSE_MS = 5000;

/** For any number of processes that share a PostgreSQL database. Every run is stored, then queued for a worker. */
export function createQueueDispatcher(bus: Bus, parts: DispatcherParts): Dispatcher {
  const { db, settings } = parts;
  const jobs = openJobs(bus.connection);
  const stopped = new AbortController();
  const loops: Promise<unknown>[] = [];
  let stopWorker: (() => Promise<void>) | undefined;

  /** A stored run whose job could not be added gets one from the next sweep. */
  async function enqueue(runId: string, queueKey?: string): Promise<void> {
    try {
      const key = queueKey ?? (await db.pending.queueKeyOf(runId));
      if (key) await jobs.add(runId, key);
    } catch (error) {
      logFault(`queueing run ${runId}`, error);
    }
  }

  /** An answer must arrive before the end that follows it. */
  const replying = new Map<string, Promise<unknown>>();
  const tell = (runId: string, news: News) =>
    bus.send(newsTopic(runId), news).catch((error: unknown) => logFault(`reporting on run ${runId}`, error));

  const suspended = createSuspended(parts, () => dispatcher, enqueue);
  const local = createLocalRuns({
    ...parts,
    family: suspended,
    // BullMQ holds the runs that wait.
    queue: new RunQueue(Infinity, 0),
    handOn: enqueue,
    async onEnd(ended) {
      parts.onEnd(ended);
      await replying.get(ended.id);
      await tell(ended.id, { ended });
    },
  });
  const cluster: Cluster = { db, bus, local, awaited: new Set() };

  let waiting = { count: 0, atMs: -Infinity };
  async function store(request: RunRequest, summary: RunSummary): Promise<void> {
    // Every run waits for a moment, so there is always room for one.
    const limit = Math.max(settings.maxQueuedRuns, 1);
    if (waiting.count >= limit || performance.now() - waiting.atMs > RECOUNT_MS)
      waiting = { count: await db.pending.countQueued(), atMs: performance.now() };
    if (waiting.count >= limit) throw queueFull(settings);
    waiting.count++;
    await db.pending.open(openingOf(request, summary, null));
  }

  const isCallerWaiting = async ({ id, createdAt }: RunSummary) =>
    Date.now() - Date.parse(createdAt) < settings.takeoverMs || (await bus.send(newsTopic(id), {})) > 0;

  async function going(projectId: string, runId: string): Promise<RemoteRun | undefined> {
    const summary = await db.runs.summary(projectId, runId);
    return summary?.finishedAt === null && summary.status !== "waiting"
      ? new RemoteRun(cluster, projectId, summary)
      : undefined;
  }

  async function sweep(): Promise<void> {
    const pending = await db.pending.list();
    const queued = await jobs.runIds();
    for (const { runId } of pending) if (!queued.has(runId) && !stopped.signal.aborted) await enqueue(runId);
  }

  // Not the room of the calls, whose bodies keep theirs while they wait for these runs.
  const room = new Room(parts.room.capacity);
  const draining = new AbortController();

  async function carryOut(runId: string, queueKey: string, onTaken: (run: ActiveRun) => void): Promise<JobEnd> {
    const respond: RunRequest["respond"] = (reply) => void replying.set(runId, tell(runId, { reply }));
    const takeUp = () => local.takeUp(runId, { respond, isCallerWaiting });
    let run;
    try {
      run = await loadInRoom(room, queueKey, await db.pending.size(runId), draining.signal, takeUp);
    } catch (error) {
      if (draining.signal.aborted) return "handed-back";
      throw error;
    }
    if (run) onTaken(run);
    await local.done(runId);
    replying.delete(runId);
    if (run?.summary.status === "queued") return "handed-back";
    return run?.summary.finishedAt ? "ended" : "let-go";
  }

  const dispatcher: Dispatcher = {
    local,
    going,
    cancel: suspended.cancel,
    poke: suspended.poke,
    countQueued: db.pending.countQueued,
    // It takes a query to know, which `start` makes.
    hasRoom: () => true,

    async open() {
      const onTaken = await answerPeers(bus, local);
      loops.push(
        repeat("queueing stored runs", settings.takeoverMs / 2, stopped.signal, sweep),
        repeat("looking for runs that have ended", REPEAT_MS, stopped.signal, createEndCheck(cluster)),
      );
      suspended.start();
      if (!settings.isWorker) return;
      stopWorker = await startWorker(bus.connection, settings, {
        carryOut: (runId, key) => carryOut(runId, key, onTaken),
        // A run that woke while it still had its job was given no other.
        afterLettingGo: async (runId) => (await db.pending.list({ runId })).length > 0 && enqueue(runId),
      });
    },

    start(request) {
      const summary = summaryOf(request, "queued");
      const run = new RemoteRun(cluster, request.user.projectId, summary);
      return run.start(
        request,
        () => store(request, summary),
        () => enqueue(summary.id, queueKeyOf(request)),
      );
    },

    async goingOfFlow(flowId) {
      const pending = await db.pending.list({ run: { flowId } });
      return (await Promise.all(pending.map(({ projectId, runId }) => going(projectId, runId)))).flatMap(
        (run) => run ?? [],
      );
    },

    async drain(graceMs) {
      const workerStopped = stopWorker?.();
      loops.push(suspended.stop());
      draining.abort();
      const answered = () => Promise.allSettled([...cluster.awaited].map(({ finished }) => finished));
      const atMost = (ms: number, work: unknown) => Promise.race([work, sleep(ms, undefined, { ref: false })]);
      await Promise.all([local.drain(graceMs), atMost(graceMs, answered())]);
      // The runs that have just been ended here are about to be heard of.
      await atMost(REPEAT_MS, answered());
      for (const run of cluster.awaited)
        run.giveUp(new ApiError(503, "UNAVAILABLE", `The server stopped before run ${run.summary.id} ended.`));
      stopped.abort();
      await atMost(CLOSE_MS, Promise.all([workerStopped, ...loops]));
      await jobs.close();
    },
  };
  return dispatcher;
}
