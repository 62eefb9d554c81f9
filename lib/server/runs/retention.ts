import type { Database } from "../db";
import { logFault } from "../log";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** How long a webhook's dedupe key is remembered. */
export const DEDUPE_WINDOW_MS = DAY_MS;

/** Deletes what has expired, now and every hour, in the background. Gives the function that stops it. */
export function startPruning(db: Database, retentionDays: number): () => Promise<void> {
  const stopped = new AbortController();
  const prune = () =>
    db.runs
      .prune(
        { runs: new Date(Date.now() - retentionDays * DAY_MS), seenCalls: new Date(Date.now() - DEDUPE_WINDOW_MS) },
        stopped.signal,
      )
      .catch((error: unknown) => logFault("pruning old runs", error));
  let pruning = prune();
  const timer = setInterval(() => (pruning = pruning.then(prune)), HOUR_MS);
  return () => {
    clearInterval(timer);
    stopped.abort();
    return pruning;
  };
}
