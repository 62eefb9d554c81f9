import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { valueAt } from "@/lib/flow/json";
import { logFault } from "../../base/log";
import { outageOf } from "../../base/outage";
import type { Database } from "../../db";
import { firstRunIdAt } from "../../db/run-filter";
import type { RunText, Unindexed } from "../../db/run-search";
import type { Vault } from "../../outside/credentials/vault";
import { masking } from "../shown/filters";
import { lineOf, wordsIn } from "./words";

const RUNS_A_BATCH = 100;
/** A batch of large runs ends early, so that it holds up no request for long. */
const BATCH_MS = 10;
const IDLE_MS = 1000;
const LOCKED_MS = 10;
/** While the server is busy, indexing rests this many times as long as it has worked. */
const REST_WHEN_BUSY = 24;

/** Gives stored runs their words, newest first. Only what is shown of a run goes in, so no credential can be found. */
export function createIndexer(db: Database, vault: Vault) {
  async function textOf(run: Unindexed): Promise<RunText> {
    const { ctx, error } = await db.runs.readStart(run);
    const masks = masking(await vault.keyring(run.projectId), ctx);
    const { input, event } = masks.ctx(ctx);
    const part = (name: string) => valueAt(event, [name]) ?? null;
    const given = [input ?? part("body"), part("params"), part("query")];
    const failure = error ? [error.step, masks.message(error.message).slice(0, 2000)] : [];
    return { run, line: lineOf(given), words: wordsIn([...failure, ...given]) };
  }

  /** `locked` means that someone else is indexing or changing the runs that are left. */
  async function indexSome(which: { before?: string; among?: string[] }): Promise<"done" | "wrote" | "locked"> {
    const texts: RunText[] = [];
    const runs = await db.runs.search.unindexed(RUNS_A_BATCH, which);
    if (runs.length === 0) return "done";
    const endsAtMs = performance.now() + BATCH_MS;
    for (const run of runs) {
      // One run that cannot be read must not stop the rest for good.
      texts.push(await textOf(run).catch((error: unknown) => unreadable(run, error)));
      if (performance.now() > endsAtMs) break;
    }
    return (await db.runs.search.add(texts)) > 0 ? "wrote" : "locked";
  }

  async function keepUp(signal: AbortSignal): Promise<void> {
    let restMs = IDLE_MS;
    for (;;) {
      const before = performance.eventLoopUtilization();
      await sleep(restMs, undefined, { signal, ref: false }).catch(() => {});
      if (signal.aborted) return;
      const isBusy = performance.eventLoopUtilization(before).utilization > 0.3;
      const startedAtMs = performance.now();
      const outcome = await indexSome({}).catch((error: unknown) => logFault("indexing runs", error));
      restMs = outcome === "wrote" ? (performance.now() - startedAtMs) * (isBusy ? REST_WHEN_BUSY : 1) : IDLE_MS;
    }
  }

  return {
    /** Gives the function that stops it. */
    start(): () => Promise<void> {
      const stopped = new AbortController();
      const going = keepUp(stopped.signal);
      return () => (stopped.abort(), going);
    },

    /** For someone who is looking: indexes these runs, or all so far, for at most this long. */
    async catchUp(limitMs: number, among?: string[]): Promise<void> {
      const [before, endsAtMs] = [firstRunIdAt(Date.now() + 1), performance.now() + limitMs];
      try {
        do {
          const outcome = await indexSome({ before, among });
          if (outcome === "done") return;
          await (outcome === "locked" ? sleep(LOCKED_MS) : nextTurn());
        } while (performance.now() < endsAtMs);
      } catch (error) {
        // Runs can still be listed while the disk is full.
        logFault("indexing runs", error);
      }
    },
  };
}

function unreadable(run: Unindexed, error: unknown): RunText {
  if (outageOf(error)) throw error;
  logFault(`indexing run ${run.id}`, error);
  return { run, line: "", words: "" };
}

export type Indexer = ReturnType<typeof createIndexer>;
