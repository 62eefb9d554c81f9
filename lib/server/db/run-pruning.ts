import { setImmediate as nextTurn } from "node:timers/promises";
import type { Concealer } from "./concealer";
import type { Driver } from "./connect";
import { Prisma } from "./generated/client";
import { firstRunIdAt } from "./run-filter";
import { hasLapsed } from "./seen-items";
import { parseStored } from "./stored-json";
import { WAKE } from "./wait-store";

/** SQLite deletes on the thread that answers requests, which this many hold up for a few milliseconds. */
const RUNS_A_DELETE = 100;
const PARTS_A_DELETE = 50;

export function createRunPruning({ prisma, write }: Driver, { reveal }: Concealer) {
  /** One run can have a gigabyte of parts, which a cascade would delete in one go. */
  const deleteSomeParts = (runIds: string[]) =>
    write(
      (db) => db.$executeRaw`DELETE FROM "RunPart" WHERE ("runId", "name") IN
        (SELECT "runId", "name" FROM "RunPart" WHERE "runId" IN (${Prisma.join(runIds)}) LIMIT ${PARTS_A_DELETE})`,
      { mayLag: true },
    );

  async function deleteWhere(where: Prisma.RunWhereInput, signal?: AbortSignal): Promise<void> {
    while (!signal?.aborted) {
      const runs = await prisma.run.findMany({ where, select: { id: true, status: true }, take: RUNS_A_DELETE });
      const ids = runs.map(({ id }) => id);
      if (ids.length === 0) return;
      // Without its run an item would count as seen.
      const lapsed = runs.flatMap(({ id, status }) => (hasLapsed(status) ? id : []));
      if (lapsed.length > 0)
        await write((db) => db.seenItem.deleteMany({ where: { runId: { in: lapsed } } }), { mayLag: true });
      while ((await deleteSomeParts(ids)) === PARTS_A_DELETE) await nextTurn();
      await write((db) => db.run.deleteMany({ where: { id: { in: ids } } }), { mayLag: true });
      await nextTurn();
    }
  }

  /** A run that continues a failed one reads what that one did, again after each crash. */
  async function continuedIn(projectId: string): Promise<string[]> {
    // Of the suspended runs, only those with a first run continue one.
    const OR = [{ wakeAtMs: null }, { wakeAtMs: WAKE.byParent }, { firstRunId: { gt: "" } }];
    const where = { projectId, OR, request: { contains: '"continues":' } };
    const rows = await prisma.pendingRun.findMany({ where, select: { request: true } });
    return rows.flatMap(({ request }) => parseStored<{ continues?: string }>(reveal(request)).continues ?? []);
  }

  return {
    deleteOfFlow: (projectId: string, flowId: string) => deleteWhere({ projectId, flowId }),

    /** A run's retention counts from its end, so one that has not ended is never deleted. */
    async prune(projectId: string, before: { runs: Date; seenCalls: Date }, signal?: AbortSignal): Promise<void> {
      const beforeMs = before.runs.getTime();
      const old = { projectId, id: { lt: firstRunIdAt(beforeMs) } };
      const notContinued = { id: { notIn: await continuedIn(projectId) } };
      await deleteWhere({ ...old, finishedAtMs: { lt: beforeMs }, AND: notContinued }, signal);
      if (signal?.aborted) return;
      // A snapshot is marked as used after each of its runs is created, so only the old runs that stay can need an old one.
      const needed = (await prisma.run.groupBy({ by: ["snapshotId"], where: old })).flatMap(
        (run) => run.snapshotId ?? [],
      );
      const unused = { projectId, usedAt: { lt: before.runs } };
      const isNeeded = new Set(needed);
      for (const { id } of await prisma.snapshot.findMany({ where: unused, select: { id: true } })) {
        if (isNeeded.has(id)) continue;
        await write((db) => db.snapshot.deleteMany({ where: { ...unused, id } }), { mayLag: true });
        await nextTurn();
      }
      await write((db) => db.seenCall.deleteMany({ where: { projectId, seenAt: { lt: before.seenCalls } } }));
    },
  };
}
