// A stored run that has not ended has a pending row, from which any process can take it up.
import type { Concealer } from "./concealer";
import type { Driver, WriteOptions, Writer } from "./connect";
import { Prisma, type PendingRun } from "./generated/client";
import { batchesOf } from "./insert-rows";
import { claimRetry } from "./run-retries";
import type { RunWrite, SaveRuns } from "./run-writer";
import { storedSize } from "./stored-size";
import { hashOf } from "./stored-json";
import { answerParent, lockHeld, putWait, WAKE, type Holding, type WaitRow } from "./wait-store";
import { markAwake } from "./wake-store";

/** How long a webhook's dedupe key is remembered. */
export const DEDUPE_WINDOW_MS = 24 * 3_600_000;

const AWAKE = { OR: [{ wakeAtMs: null }, { wakeAtMs: WAKE.byParent }] };

/** Another process got there first: it has the run, or has started one for the same dedupe key or due time. */
export class Superseded extends Error {}

export interface JournalEntry {
  place: string;
  text: string;
}

/** Moves a schedule on from the time that has come due. */
export interface DueTime {
  flowId: string;
  number: number;
  now: Date;
  nextRunAt: Date | null;
}

/** Makes a dedupe key a run's own. `from` is the failed run that has it now. */
export interface KeyClaim {
  key: string;
  from?: string;
}

export interface Opening extends Pick<PendingRun, "holder" | "isAccepted" | "request"> {
  run: RunWrite;
  claim?: KeyClaim;
  due?: DueTime;
  wakeAtMs?: number;
  /** The run whose Sub-flow step starts this one, and that step's wait. */
  awaitedBy?: { parent: Holding; row: WaitRow };
}

async function claimKey(db: Writer, { projectId, summary: { id: runId, flowId } }: RunWrite, claim: KeyClaim) {
  const key = { flowId: flowId ?? "", keyHash: hashOf(claim.key) };
  const seenAt = new Date();
  const expired = { seenAt: { lte: new Date(seenAt.getTime() - DEDUPE_WINDOW_MS) } };
  await db.seenCall.deleteMany({ where: { ...key, OR: claim.from ? [expired, { runId: claim.from }] : [expired] } });
  await db.seenCall.create({ data: { ...key, projectId, runId, seenAt } }).catch((error: { code?: string }) => {
    throw error.code === "P2002" ? new Superseded() : error;
  });
}

async function moveOn(db: Writer, { flowId, number, now, nextRunAt }: DueTime, lastSkippedAt?: Date) {
  const where = { flowId, number, nextRunAt: { lte: now } };
  return (await db.publication.updateMany({ where, data: { nextRunAt, lastSkippedAt } })).count > 0;
}

const opened = ({ run, claim, due, holder, isAccepted, request, wakeAtMs, awaitedBy }: Opening): RunWrite => ({
  ...run,
  async alongside(db, hide) {
    if (due && !(await moveOn(db, due))) throw new Superseded();
    if (claim) await claimKey(db, run, claim);
    const { id, retryOf } = run.summary;
    if (retryOf && !(await claimRetry(db, retryOf, id))) throw new Superseded();
    if (awaitedBy) {
      if (!(await lockHeld(db, awaitedBy.parent))) throw new Superseded();
      await putWait(db, awaitedBy.parent, awaitedBy.row);
    }
    await db.$executeRaw`INSERT INTO "PendingRun" ("runId", "projectId", "holder", "isAccepted", "wakeAtMs", "request")
      VALUES (${run.summary.id}, ${run.projectId}, ${holder}, ${isAccepted}, ${wakeAtMs ?? null}, ${hide(request)})`;
  },
});

/** Every write for a run names its holder, so a process that was taken for dead can no longer change it. */
function assertHeld({ count }: { count: number }): void {
  if (count === 0) throw new Superseded();
}

export const createPendingStore = (
  { dialect, prisma, write, transaction }: Driver,
  save: SaveRuns,
  { reveal, valuesIn }: Concealer,
) => ({
  /** Stores a run that has not ended. Throws `Superseded`. */
  open: (opening: Opening) => save(opened(opening)),

  /** Stores a run's end, and in the same commit the run that follows from it. */
  end(run: RunWrite, holder: string, next?: Opening) {
    const { id, parentRunId, retryOf } = run.summary;
    async function close(db: Writer) {
      assertHeld({
        count: await db.$executeRaw`DELETE FROM "PendingRun" WHERE "runId" = ${id} AND "holder" = ${holder}`,
      });
      if (parentRunId ?? retryOf) await answerParent(db, id);
    }
    const ended = run.first ? run : { ...run, alongside: close };
    return next ? save(ended, opened(next)) : save(ended);
  },

  /** Stores how far the run is, and lets go of it. It is due at once if it has been answered or cancelled meanwhile. */
  suspend: (run: RunWrite, holder: string, { wakeAtMs, answers }: { wakeAtMs: number; answers: number }) =>
    save({
      ...run,
      async alongside(db) {
        const { id } = run.summary;
        const count = await db.$executeRaw`UPDATE "PendingRun" SET "holder" = NULL, "isAccepted" = TRUE, "crashes" = 0,
          "wakeAtMs" = CASE WHEN coalesce("answers", 0) = ${answers} AND NOT "isCancelled"
            THEN CAST(${wakeAtMs} AS BIGINT) ELSE CAST(${WAKE.atOnce} AS BIGINT) END
          WHERE "runId" = ${id} AND "holder" = ${holder}`;
        assertHeld({ count });
        await db.run.updateMany({ where: { id, suspendedAtMs: null }, data: { suspendedAtMs: Date.now() } });
      },
    }),

  async addSteps(runId: string, holder: string, entries: JournalEntry[], options: WriteOptions): Promise<void> {
    // Whoever takes the run over waits for this statement, and so reads what it adds.
    const lock = Prisma.raw(dialect === "postgresql" ? 'FOR SHARE OF "PendingRun"' : "");
    for (const batch of batchesOf(entries)) {
      const rows = batch.map(({ place, text }) => Prisma.sql`(${place}, ${text})`);
      // A commit whose answer was lost is tried again, so an entry may be there already.
      const count = await write(
        (db) => db.$executeRaw`INSERT INTO "FinishedStep" ("runId", "projectId", "place", "text")
          SELECT "runId", "projectId", column1, column2 FROM "PendingRun", (VALUES ${Prisma.join(rows)}) AS entries
          WHERE "runId" = ${runId} AND "holder" = ${holder} ${lock}
          ON CONFLICT ("runId", "place") DO UPDATE SET "text" = excluded."text"`,
        options,
      );
      assertHeld({ count });
    }
  },

  /** The run's caller has its answer. */
  accept: (runId: string, holder: string) =>
    write((db) => db.pendingRun.updateMany({ where: { runId, holder }, data: { isAccepted: true } })).then(assertHeld),

  steps: async (runId: string): Promise<(JournalEntry & { isKeyLost: boolean })[]> =>
    (await prisma.finishedStep.findMany({ where: { runId } })).map(({ place, text }) => ({
      place,
      text: reveal(text),
      isKeyLost: !valuesIn(text),
    })),

  markRunning: (id: string) =>
    write((db) => db.$executeRaw`UPDATE "Run" SET "status" = 'running' WHERE "id" = ${id} AND "status" = 'queued'`, {
      mayLag: true,
    }),

  /** Makes the run this holder's. Gives nothing when it has ended or is suspended, or when it is wanted only if free and is not. */
  take: (
    runId: string,
    holder: string,
    onlyIfFree = false,
  ): Promise<(PendingRun & { isKeyLost: boolean }) | undefined> =>
    write(
      async (db) => {
        const where = { runId, ...AWAKE, ...(onlyIfFree && { holder: null }) };
        const [row] = await db.pendingRun.updateManyAndReturn({ where, data: { holder } });
        return row && { ...row, request: reveal(row.request), isKeyLost: !valuesIn(row.request) };
      },
      { mayLag: true },
    ),

  /** Notes that the run's last holder died with it. */
  noteCrash: (runId: string) =>
    transaction(async (db) => {
      await db.pendingRun.updateMany({ where: { runId }, data: { crashes: { increment: 1 } } });
      await db.run.updateMany({ where: { id: runId, status: "running" }, data: { status: "queued" } });
    }),

  release: (runId: string, holder: string) =>
    transaction(async (db) => {
      assertHeld(await db.pendingRun.updateMany({ where: { runId, holder }, data: { holder: null } }));
      await db.run.updateMany({ where: { id: runId }, data: { status: "queued" } });
    }),

  /** A suspended run is woken, to be ended. False if the run has ended. */
  markCancelled: async (runId: string, projectId?: string) =>
    (await transaction((db) => markAwake(db, { runId, projectId }, { isCancelled: true }))).length > 0,

  /** Whether it is for its parent to carry out. */
  isForParent: async (runId: string) =>
    (await prisma.pendingRun.count({ where: { runId, wakeAtMs: WAKE.byParent } })) > 0,

  holderOf: async (runId: string) =>
    (await prisma.pendingRun.findUnique({ where: { runId }, select: { holder: true } }))?.holder,

  /** False when another process has already dealt with this time. */
  skip: (due: DueTime) => write((db) => moveOn(db, due, due.now)),

  /** Those that are queued or running by themselves, oldest first. */
  list: async (where: { runId?: string; run?: { flowId: string; source?: string; suspendedAtMs?: null } } = {}) =>
    (
      await prisma.pendingRun.findMany({
        where: { ...where, wakeAtMs: null },
        select: { runId: true, projectId: true, holder: true, isAccepted: true, isCancelled: true, crashes: true },
      })
    )
      // Asked to sort them, the database would go through the suspended ones too.
      .sort((a, b) => (a.runId < b.runId ? -1 : 1)),

  /** The line that a run waits in: its flow's, or for an inline flow its project's. Gives nothing once it has ended. */
  async queueKeyOf(runId: string): Promise<string | undefined> {
    const select = { projectId: true, run: { select: { flowId: true } } };
    const pending = await prisma.pendingRun.findUnique({ where: { runId }, select });
    return pending?.run.flowId ?? pending?.projectId;
  },

  /** Those of these runs that have neither ended nor been suspended. */
  async among(runIds: string[]): Promise<string[]> {
    if (runIds.length === 0) return [];
    const rows = await prisma.pendingRun.findMany({
      where: { runId: { in: runIds }, ...AWAKE },
      select: { runId: true },
    });
    return rows.map(({ runId }) => runId);
  },

  size: (runId: string) => storedSize(prisma, runId),

  countQueued: () => prisma.run.count({ where: { status: "queued" } }),
});
