import pLimit from "p-limit";
import { ApiError } from "@/lib/sdk";
import { logFault } from "../base/log";
import { Room } from "../base/room";
import type { Database } from "../db";
import type { StoredSize } from "../db/stored-size";
import { loadInRoom, needsRoom } from "./load-in-room";
import type { LocalRuns } from "./local-runs";
import { MAX_CRASHES } from "./stops";
import { WaitingRun } from "./waiting-run";

/** Runs that have seen this many crashes go one at a time, so only the one that causes them is given up. */
const ALONE_FROM_CRASHES = MAX_CRASHES - 3;

type Pending = Awaited<ReturnType<Database["pending"]["list"]>>[number];

/** The runs that an earlier process left, or that have woken. Each is loaded when there is room for it, and can be followed until then. */
export function createBacklog(db: Database, local: LocalRuns, room: Room) {
  const waiting = new Map<string, { projectId: string; run: WaitingRun; stopWaiting: AbortController }>();
  const alone = new Room(1);
  const ending = pLimit(1);
  let isStopping = false;

  const takeUp = (runId: string) => local.storage.retry(() => local.takeUp(runId));

  async function takeUpNow(runId: string): Promise<void> {
    const report = (error: unknown) => logFault(`taking up run ${runId}`, error);
    // A full disk must not keep the server from starting.
    const run = await local.takeUp(runId).catch(() => void takeUp(runId).catch(report));
    // Its caller is gone, so it only fails. Until it has, the same call would pass for a duplicate of it.
    if (run && !run.request.isAccepted) await run.finished.catch(() => {});
  }

  async function loadInTurn({ runId, crashes }: Pending, key: string, size: StoredSize, signal: AbortSignal) {
    const load = () => loadInRoom(room, key, size, signal, () => takeUp(runId));
    if (crashes < ALONE_FROM_CRASHES) return load();
    const { value: run, leave } = await alone.hold("", signal, async () => ({ value: await load(), weight: 1 }));
    void Promise.resolve(run?.settled).then(leave);
    return run;
  }

  /** A run must be loaded to be ended, so those that are cancelled together take turns. */
  const endCancelled = (runId: string) =>
    ending(async () => {
      if (isStopping)
        throw new ApiError(503, "UNAVAILABLE", `The server is stopping. Run ${runId} waits for a restart.`);
      const run = await takeUp(runId);
      await run?.settled;
      return run;
    });

  async function park(pending: Pending, size: StoredSize): Promise<void> {
    const { runId, projectId } = pending;
    const summary = await db.runs.summary(projectId, runId);
    if (!summary) return;
    const stopWaiting = new AbortController();
    if (pending.isCancelled) stopWaiting.abort();
    const loaded = loadInTurn(pending, summary.flowId ?? projectId, size, stopWaiting.signal)
      .catch((error: unknown) => {
        if (stopWaiting.signal.aborted) return endCancelled(runId);
        logFault(`taking up run ${runId}`, error);
        throw error;
      })
      .finally(() => waiting.delete(runId));
    async function cancel() {
      await db.pending.markCancelled(runId);
      stopWaiting.abort();
      (await loaded)?.cancel();
    }
    waiting.set(runId, { projectId, stopWaiting, run: new WaitingRun(summary, loaded, cancel) });
  }

  async function add(where?: { runId: string }): Promise<void> {
    for (const pending of await db.pending.list(where)) {
      const size = await db.pending.size(pending.runId);
      const mayWait = pending.isAccepted && (needsRoom(size) || pending.crashes >= ALONE_FROM_CRASHES);
      await (mayWait ? park(pending, size) : takeUpNow(pending.runId));
    }
  }

  return {
    open: () => add(),

    addWoken: (runId: string) => local.storage.retry(() => add({ runId })),

    find(projectId: string, id: string): WaitingRun | undefined {
      const found = waiting.get(id);
      return found?.projectId === projectId ? found.run : undefined;
    },

    /** Those that have not begun to run here. */
    all(): WaitingRun[] {
      const begun = new Set(local.all().map(({ summary }) => summary.id));
      return [...waiting].flatMap(([id, { run }]) => (begun.has(id) ? [] : run));
    },

    stop(): void {
      isStopping = true;
      for (const { stopWaiting } of waiting.values()) stopWaiting.abort();
    },
  };
}
