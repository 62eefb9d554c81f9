// Acts on many runs through the calls for one, so each is checked as one is, and a batch can stop at any point.
import { ApiError } from "./api-error";
import type { Page } from "./common";
import type { RunListQuery, RunSummary } from "./runs";

export const MAX_BATCH_RUNS = 10_000;
const PAGE_SIZE = 500;
const AT_ONCE = 4;
const QUEUE_WAIT_MS = 1000;

export interface BatchProgress {
  total: number;
  /** The runs that were acted on. */
  done: number;
  refused: { id: string; message: string }[];
}

export interface BatchOptions {
  /** Ends the batch after the calls that are under way. */
  signal?: AbortSignal;
  onProgress?(progress: BatchProgress): void;
}

const hasFailed = ({ status }: Pick<RunSummary, "status">) => status === "failed" || status === "cancelled";

export const canRetry = (run: RunSummary): boolean =>
  run.mode === "flow" && hasFailed(run) && hasFailed(run.lastRetry ?? run);

/** One of each line of retries, oldest first. */
export function retryable(runs: readonly RunSummary[]): RunSummary[] {
  const lines = new Map(runs.filter(canRetry).map((run) => [(run.lastRetry ?? run).id, run]));
  return [...lines.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

export type Matching = Omit<RunListQuery, "limit" | "cursor">;

/** The newest matches that are wanted, up to the limit of a batch. */
export async function findMatching(
  list: (query: RunListQuery) => Promise<Page<RunSummary>>,
  filter: Matching,
  isWanted: (run: RunSummary) => boolean,
): Promise<{ runs: RunSummary[]; hasMore: boolean }> {
  const runs: RunSummary[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ ...filter, limit: PAGE_SIZE, cursor });
    runs.push(...page.data.filter(isWanted));
    cursor = page.nextCursor ?? undefined;
  } while (cursor && runs.length <= MAX_BATCH_RUNS);
  return { runs: runs.slice(0, MAX_BATCH_RUNS), hasMore: runs.length > MAX_BATCH_RUNS };
}

/** Waits while the queue is full. A refusal of one run is noted, and any other fault ends the batch. */
export async function forEachRun(
  ids: readonly string[],
  act: (id: string) => Promise<unknown>,
  { signal, onProgress }: BatchOptions = {},
): Promise<BatchProgress> {
  const progress: BatchProgress = { total: ids.length, done: 0, refused: [] };
  const pending = ids.values();
  let fault: { error: unknown } | undefined;

  async function actOn(id: string): Promise<void> {
    while (!signal?.aborted && !fault) {
      try {
        await act(id);
        return void progress.done++;
      } catch (error) {
        if (error instanceof ApiError && error.code === "QUEUE_FULL")
          await new Promise((resolve) => setTimeout(resolve, QUEUE_WAIT_MS));
        else if (error instanceof ApiError && [400, 403, 404, 409].includes(error.status))
          return void progress.refused.push({ id, message: error.message });
        else fault = { error };
      }
    }
  }

  async function work(): Promise<void> {
    for (const id of pending) {
      if (signal?.aborted || fault) return;
      await actOn(id);
      onProgress?.({ ...progress });
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (fault) throw fault.error;
  return progress;
}
