import type { Access } from "../project/auth/access";
import type { Database } from "../db";
import { logFault } from "../base/log";
import { DEDUPE_WINDOW_MS } from "../db/pending-store";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Deletes what has expired, now and every hour, in the background. Gives the function that stops it. */
export function startPruning(db: Database, access: Access): () => Promise<void> {
  const stopped = new AbortController();
  async function pruneAll(): Promise<void> {
    const seenCalls = new Date(Date.now() - DEDUPE_WINDOW_MS);
    for (const { id, retentionDays } of access.allProjects()) {
      const runs = new Date(Date.now() - retentionDays * DAY_MS);
      await db.runs.prune(id, { runs, seenCalls }, stopped.signal);
      await db.memories.prune(id, runs);
    }
    await db.files.sweep(stopped.signal);
    await db.seenItems.trim(stopped.signal);
    await db.accounts.pruneExpired();
    await db.shrink?.(stopped.signal);
  }
  const prune = () => pruneAll().catch((error: unknown) => logFault("pruning old runs", error));
  let pruning = prune();
  const timer = setInterval(() => (pruning = pruning.then(prune)), HOUR_MS);
  return () => {
    clearInterval(timer);
    stopped.abort();
    return pruning;
  };
}
