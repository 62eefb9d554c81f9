import { logFault } from "../../base/log";
import type { Database } from "../../db";
import { WAKE } from "../../db/wait-store";

const BATCH = 100;
/** How often to look when another process may have suspended a run, or when due runs are being held back. */
const SOON_MS = 250;
/** A clock can be set, and a machine can sleep. */
const AT_LEAST_EVERY_MS = 10_000;

interface Queueing {
  /** Whether more runs may join the queue without shutting new calls out. */
  hasRoom(): Promise<boolean>;
  queue(runId: string): Promise<unknown>;
}

/** Queues suspended runs as they come due. One that was answered goes first, and however full the queue is. */
export function createWaker(db: Database, { hasRoom, queue }: Queueing) {
  let isStopped = false;
  let isPoked = false;
  let endPause = () => {};
  let running: Promise<void> | undefined;

  /** Gives how long to pause. */
  async function wakeSome(): Promise<number> {
    const leftMs = (await db.wakes.nextAtMs()) - Date.now();
    if (leftMs > 0) return Math.min(leftMs, db.bus ? SOON_MS : AT_LEAST_EVERY_MS);
    const woken = await db.wakes.wakeDue((await hasRoom()) ? Date.now() : WAKE.atOnce, BATCH);
    await Promise.all(woken.map((runId) => queue(runId)));
    return woken.length > 0 ? 0 : SOON_MS;
  }

  async function run(): Promise<void> {
    while (!isStopped) {
      isPoked = false;
      const pauseMs = await wakeSome().catch((error: unknown) => (logFault("waking runs", error), 4 * SOON_MS));
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, isPoked || isStopped ? 0 : pauseMs);
        endPause = () => (clearTimeout(timer), resolve());
      });
    }
  }

  return {
    start: () => void (running = run()),
    /** Call it after a commit that may have brought a run's time forward. */
    poke(): void {
      isPoked = true;
      endPause();
    },
    async stop(): Promise<void> {
      isStopped = true;
      endPause();
      await running;
    },
  };
}
