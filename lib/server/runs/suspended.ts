import type { Dispatcher, DispatcherParts } from "./dispatcher";
import { createWaker } from "./waits/waker";

/** What both dispatchers do for the runs that are suspended. `queue` gets a woken run going. */
export function createSuspended(
  { db, settings }: DispatcherParts,
  dispatcher: () => Dispatcher,
  queue: (runId: string) => Promise<unknown>,
) {
  const hasRoom = async () => (await dispatcher().countQueued()) <= settings.maxQueuedRuns / 2;

  /** A run may be suspended or woken at any point of this, so it goes round until the run has ended. */
  async function cancel(projectId: string, id: string): Promise<void> {
    const { going, local } = dispatcher();
    for (;;) {
      let run = await going(projectId, id);
      if (!run || run.summary.status === "waiting") {
        if (!(await db.pending.markCancelled(id, projectId))) return;
        run = db.bus ? await going(projectId, id) : await local.takeUp(id);
      }
      await run?.cancel();
      await run?.finished;
      if (run?.summary.finishedAt) return;
    }
  }

  return { ...createWaker(db, { hasRoom, queue }), cancel };
}
