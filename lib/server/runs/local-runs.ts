import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Roster } from "@/lib/flow/roster";
import type { RunSummary } from "@/lib/sdk";
import { runSummarySchema } from "@/lib/sdk/runs";
import type { Access } from "../project/auth/access";
import type { Database } from "../db";
import { parseStored } from "../db/stored-json";
import type { Executor } from "./executor";
import { logFault } from "../base/log";
import type { Settings } from "../base/settings";
import { ActiveRun, type Stored } from "./active-run";
import { Journal } from "./journal";
import { readJournal } from "./journal-format";
import type { RunQueue } from "./run-queue";
import type { RunRequest } from "./run-request";
import { CANCELLED, CRASHED_TOO_OFTEN, KEY_LOST, MAX_CRASHES, SERVER_STOPPED } from "./stops";
import { Storage } from "./storage";
import type { Family } from "./waits/sub-flows";

export interface LocalRunsOptions {
  db: Database;
  access: Access;
  executor: Executor;
  queue: RunQueue;
  settings: Settings;
  /** Gets a stored run going that nobody holds. */
  handOn(runId: string): Promise<unknown>;
  /** Also hears of a run that is suspended. */
  onEnd(summary: RunSummary): void | Promise<void>;
  family: Omit<Family, "takeUp">;
}

export interface TakeOptions {
  onlyIfFree?: boolean;
  respond?: RunRequest["respond"];
  /** Asked of a run that was not accepted and has yet to begin. Without it, the caller is taken to have gone. */
  isCallerWaiting?(summary: RunSummary): Promise<boolean>;
}

/** The runs that this process carries out. */
export function createLocalRuns({
  db,
  access,
  executor,
  queue,
  settings,
  handOn,
  onEnd,
  ...options
}: LocalRunsOptions) {
  const family: Family = { ...options.family, takeUp };
  const storage = new Storage();
  const holder = randomUUID();
  const services = { db, access, executor, queue, settings, storage, holder, family };
  /** Each run, with a promise that also covers handing on to its failure flow. */
  const active = new Roster<string, { run: ActiveRun; done: Promise<unknown> }>();
  const taking = new Map<string, Promise<ActiveRun | undefined>>();
  let isDraining = false;

  function begin(request: RunRequest, stored?: Stored): ActiveRun {
    const run = new ActiveRun(request, services, stored);
    const { id } = run.summary;
    const done = run.settled
      .then(async (ended) => {
        const { parentRunId, retryOf, finishedAt } = run.summary;
        if (ended && (parentRunId || retryOf || !finishedAt)) family.poke();
        if (ended) await onEnd(run.summary);
        if (ended?.failureRunId) await handOn(ended.failureRunId);
      })
      .catch((error: unknown) => logFault(`finishing run ${id}`, error))
      .finally(() => active.delete(id));
    active.set(id, { run, done });
    if (isDraining) run.pause(false);
    return run;
  }

  async function load(id: string, { onlyIfFree, respond, isCallerWaiting }: TakeOptions) {
    const pending = await db.pending.take(id, holder, onlyIfFree);
    if (!pending) return undefined;
    const { projectId, isAccepted, isCancelled } = pending;
    const asked = parseStored<RunRequest>(pending.request);
    const [found, entries] = await Promise.all([
      db.runs.find(projectId, id, false),
      isAccepted || asked.isJournalled ? db.pending.steps(id) : [],
    ]);
    if (!found) return undefined;
    const hasCrashed = found.status === "running";
    if (hasCrashed) await db.pending.noteCrash(id);
    const summary = { ...runSummarySchema.parse(found), status: "queued" as const };
    const crashes = pending.crashes + Number(hasCrashed);

    async function reasonToStop() {
      if (isCancelled) return CANCELLED;
      if (pending?.isKeyLost || entries.some(({ isKeyLost }) => isKeyLost)) return KEY_LOST;
      if (isAccepted) return crashes >= MAX_CRASHES ? CRASHED_TOO_OFTEN : undefined;
      return crashes === 0 && (await isCallerWaiting?.(summary)) ? undefined : SERVER_STOPPED;
    }
    const request = {
      ...asked,
      flow: found.flow,
      ctx: found.ctx,
      isAccepted,
      respond,
    };
    const readPart = db.runs.parts.readerOf(projectId, id);
    const journal = new Journal(await readJournal(entries, (name) => storage.retry(() => readPart(name))));
    return begin(request, { summary, journal, stop: await reasonToStop(), isForParent: pending.wakeAtMs !== null });
  }

  /** Goes on with a stored run from its last finished step. Gives nothing when it has ended, or is suspended. */
  async function takeUp(id: string, options: TakeOptions = {}): Promise<ActiveRun | undefined> {
    // A run can come due before this process is through with suspending it.
    if (active.get(id)?.run.summary.status === "waiting") await active.get(id)?.done;
    const known = active.get(id)?.run ?? taking.get(id);
    if (known) return known;
    const loading = load(id, options).finally(() => taking.delete(id));
    taking.set(id, loading);
    return loading;
  }

  const all = () => active.values().map(({ run }) => run);

  async function idle(): Promise<void> {
    while (active.size + taking.size > 0)
      await Promise.allSettled([...active.values().map(({ done }) => done), ...taking.values()]);
  }

  return {
    holder,
    storage,
    begin,
    all,

    /** Resolves when this process is through with the run. */
    done: async (id: string) => active.get(id)?.done,

    /** Also finds a run that is just being taken up. */
    find: async (id: string) => active.get(id)?.run ?? taking.get(id),

    takeUp,

    /** Gives the runs time to end. Of those that do not, the accepted are handed back and the others fail. */
    async drain(graceMs: number): Promise<void> {
      isDraining = true;
      for (const isSecondHalf of [false, true]) {
        for (const run of all()) run.pause(isSecondHalf);
        await Promise.race([idle(), sleep(graceMs / 2, undefined, { ref: false })]);
      }
      storage.giveUp();
      await Promise.allSettled(taking.values());
      for (const run of all()) run.interrupt();
      await idle();
    },
  };
}

export type LocalRuns = ReturnType<typeof createLocalRuns>;
