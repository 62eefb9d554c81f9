// A stored run that has not ended has a pending row, from which any process can take it up.
import type { Concealer } from "./concealer";
import type { Driver, WriteOptions, Writer } from "./connect";
import { Prisma, type PendingRun } from "./generated/client";
import { batchesOf } from "./insert-rows";
import { claimRetry } from "./run-retries";
import type { RunWrite, SaveRuns } from "./run-writer";
import { storedSize } from "./stored-size";
import { hashOf } from "./stored-json";

/** How long a webhook's dedupe key is remembered. */
export const DEDUPE_WINDOW_MS = 24 * 3_600_000;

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

const opened = ({ run, claim, due, holder, isAccepted, request }: Opening): RunWrite => ({
  ...run,
  async alongside(db, hide) {
    if (due && !(await moveOn(db, due))) throw new Superseded();
    if (claim) await claimKey(db, run, claim);
    const { id, retryOf } = run.summary;
    if (retryOf && !(await claimRetry(db, retryOf, id))) throw new Superseded();
    await db.$executeRaw`INSERT INTO "PendingRun" ("runId", "projectId", "holder", "isAccepted", "request")
      VALUES (${run.summary.id}, ${run.projectId}, ${holder}, ${isAccepted}, ${hide(request)})`;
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
    const close = async (db: Writer) =>
      assertHeld({
        count:
          await db.$executeRaw`DELETE FROM "PendingRun" WHERE "runId" = ${run.summary.id} AND "holder" = ${holder}`,
      });
    const ended = run.first ? run : { ...run, alongside: close };
    return next ? save(ended, opened(next)) : save(ended);
  },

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

  /** Makes the run this holder's. Gives nothing when it has ended, or when it is wanted only if free and is not. */
  take: (
    runId: string,
    holder: string,
    onlyIfFree = false,
  ): Promise<(PendingRun & { isKeyLost: boolean }) | undefined> =>
    write(
      async (db) => {
        const where = { runId, ...(onlyIfFree && { holder: null }) };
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

  markCancelled: (runId: string) =>
    write((db) => db.pendingRun.updateMany({ where: { runId }, data: { isCancelled: true } })),

  /** False when another process has already dealt with this time. */
  skip: (due: DueTime) => write((db) => moveOn(db, due, due.now)),

  /** Oldest first. */
  list: (where: { runId?: string; projectId?: string; run?: { flowId: string; source?: string } } = {}) =>
    prisma.pendingRun.findMany({
      where,
      select: { runId: true, projectId: true, holder: true, isAccepted: true, isCancelled: true, crashes: true },
      orderBy: { runId: "asc" },
    }),

  /** The line that a run waits in: its flow's, or for an inline flow its project's. Gives nothing once it has ended. */
  async queueKeyOf(runId: string): Promise<string | undefined> {
    const select = { projectId: true, run: { select: { flowId: true } } };
    const pending = await prisma.pendingRun.findUnique({ where: { runId }, select });
    return pending?.run.flowId ?? pending?.projectId;
  },

  /** Those of these runs that have not ended. */
  async among(runIds: string[]): Promise<string[]> {
    if (runIds.length === 0) return [];
    const rows = await prisma.pendingRun.findMany({ where: { runId: { in: runIds } }, select: { runId: true } });
    return rows.map(({ runId }) => runId);
  },

  size: (runId: string) => storedSize(prisma, runId),

  countQueued: () => prisma.run.count({ where: { status: "queued" } }),
});
