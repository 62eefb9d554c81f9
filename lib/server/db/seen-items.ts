// An item belongs to the run that was given it. It is new again once that run has failed or been cancelled, and otherwise
// it is not. So runs that overlap never share an item, and a run's end needs no write here.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Driver, Writer } from "./connect";
import { lockStore } from "./flow-values";
import { Prisma } from "./generated/client";
import { inBatches } from "./record-writer";

/** Past this many for one step, those that were offered longest ago are forgotten. */
const MAX_REMEMBERED = 250_000;
const DAY_MS = 86_400_000;
/** The hash of the row that says that a step has run. Its `place` is the run that was first. */
const BEGUN = "";

export interface Offer {
  step: string;
  /** All of the flow's steps of this kind. */
  steps: string[];
  /** The passes that the step is in. At the same place a run is given its own items again. */
  place: string;
  hashes: string[];
  first: "all" | "none";
}

export interface Taken {
  fresh: Set<string>;
  isFirst: boolean;
}

type Row = { keyHash: string; runId: string | null; place: string; offeredAt: bigint; status: string | null };

export const hasLapsed = (status: string | null) => status === "failed" || status === "cancelled";

/** A step with no past takes over that of the one step which has gone, as after a rename. */
async function findPast(db: Writer, flowId: string, { step, steps }: Offer) {
  const own = await db.seenItem.findUnique({ where: { flowId_step_keyHash: { flowId, step, keyHash: BEGUN } } });
  if (own) return own;
  const gone = await db.seenItem.findMany({ where: { flowId, keyHash: BEGUN, step: { notIn: steps } }, take: 2 });
  return gone.length === 1 ? gone[0] : undefined;
}

async function findRows(db: Writer, flowId: string, step: string, hashes: string[]) {
  const rows = await db.$queryRaw<Row[]>`
    SELECT "keyHash", "runId", "place", "offeredAt", "status" FROM "SeenItem" LEFT JOIN "Run" ON "Run"."id" = "runId"
    WHERE "SeenItem"."flowId" = ${flowId} AND "SeenItem"."step" = ${step} AND "keyHash" IN (${Prisma.join(hashes)})`;
  return new Map(rows.map((row) => [row.keyHash, row]));
}

async function take(db: Writer, flowId: string, runId: string, offer: Offer): Promise<Taken> {
  const { step, place, first } = offer;
  const offeredAt = BigInt(Date.now());
  await lockStore(db, flowId);
  const past = await findPast(db, flowId, offer);
  if (!past) await db.seenItem.create({ data: { flowId, step, keyHash: BEGUN, place: runId, offeredAt } });
  else if (past.step !== step) await db.seenItem.updateMany({ where: { flowId, step: past.step }, data: { step } });
  const isFirst = !past || past.place === runId;
  // The starting point holds whatever becomes of this run.
  const owner = isFirst && first === "none" ? null : runId;

  const fresh = new Set<string>();
  const overtaken = new Set<string>();
  for await (const hashes of inBatches(offer.hashes)) {
    const rows = await findRows(db, flowId, step, hashes);
    const written = hashes.flatMap((hash) => {
      const row = rows.get(hash);
      if (row?.runId && hasLapsed(row.status)) overtaken.add(row.runId);
      const isNew = !row || hasLapsed(row.status) || (row.runId === runId && row.place === place);
      if (isNew) fresh.add(hash);
      else if (offeredAt - BigInt(row.offeredAt) < DAY_MS) return [];
      const held = isNew ? [owner, place] : [row.runId, row.place];
      return Prisma.sql`(${Prisma.join([flowId, step, hash, ...held, offeredAt])})`;
    });
    if (written.length > 0)
      await db.$executeRaw`INSERT INTO "SeenItem" ("flowId", "step", "keyHash", "runId", "place", "offeredAt")
        VALUES ${Prisma.join(written)} ON CONFLICT ("flowId", "step", "keyHash")
        DO UPDATE SET "runId" = excluded."runId", "place" = excluded."place", "offeredAt" = excluded."offeredAt"`;
  }
  for await (const ids of inBatches([...overtaken]))
    await db.run.updateMany({ where: { id: { in: ids } }, data: { isOvertaken: 1 } });
  return { fresh, isFirst };
}

export const createSeenItemStore = ({ prisma, transaction, write }: Driver) => ({
  /** The run must have its row. */
  take: (flowId: string, runId: string, offer: Offer) => transaction((db) => take(db, flowId, runId, offer)),

  /** What `take` would give a new run. */
  async peek(flowId: string, offer: Offer): Promise<Taken> {
    const past = await findPast(prisma, flowId, offer);
    const fresh = new Set(offer.hashes);
    if (!past) return { fresh, isFirst: true };
    for await (const hashes of inBatches(offer.hashes))
      for (const [hash, { status }] of await findRows(prisma, flowId, past.step, hashes))
        if (!hasLapsed(status)) fresh.delete(hash);
    return { fresh, isFirst: false };
  },

  /** Gives a failed run's items of these steps to the run that continues it. False if another run has had some since. */
  handOver: (flowId: string, steps: string[], failedId: string, runId: string) =>
    transaction(async (db) => {
      await lockStore(db, flowId);
      if ((await db.run.count({ where: { id: failedId, isOvertaken: 1 } })) > 0) return false;
      await db.seenItem.updateMany({ where: { runId: failedId, step: { in: steps } }, data: { runId } });
      return true;
    }),

  async trim(signal: AbortSignal): Promise<void> {
    for (const { flowId, step, _count } of await prisma.seenItem.groupBy({ by: ["flowId", "step"], _count: true })) {
      for (let surplus = _count - 1 - MAX_REMEMBERED; surplus > 0 && !signal.aborted; surplus -= 1000) {
        const own = Prisma.sql`"flowId" = ${flowId} AND "step" = ${step}`;
        await write(
          (db) => db.$executeRaw`DELETE FROM "SeenItem" WHERE ${own} AND "keyHash" IN (
            SELECT "keyHash" FROM "SeenItem" WHERE ${own} AND "keyHash" <> ${BEGUN}
            ORDER BY "offeredAt" LIMIT ${Prisma.raw(`${Math.min(surplus, 1000)}`)})`,
          { mayLag: true },
        );
        await nextTurn();
      }
    }
  },
});
