// A failed run is continued at most once, so a run and its retries form a line.
import type { RunSummary } from "@/lib/sdk";
import type { Writer } from "./connect";

/** Makes `runId` the one run that continues `failedId`, and hands it that run's dedupe key. False if another is. */
export async function claimRetry(db: Writer, failedId: string, runId: string): Promise<boolean> {
  const count =
    await db.$executeRaw`UPDATE "Run" SET "retriedBy" = ${runId} WHERE "id" = ${failedId} AND "retriedBy" IS NULL`;
  if (count > 0) await db.$executeRaw`UPDATE "SeenCall" SET "runId" = ${runId} WHERE "runId" = ${failedId}`;
  return count > 0;
}

/** Gives each of these runs that has been retried the last run of its line. */
export async function lastRetries(db: Writer, runs: { id: string; retriedBy: string | null }[]) {
  const last = new Map<string, NonNullable<RunSummary["lastRetry"]>>();
  let open = runs.filter(({ retriedBy }) => retriedBy !== null);
  while (open.length > 0) {
    const where = { id: { in: open.map(({ retriedBy }) => retriedBy ?? "") } };
    const rows = await db.run.findMany({ where, select: { id: true, status: true, retriedBy: true } });
    const byId = new Map(rows.map((row) => [row.id, row]));
    open = open.flatMap(({ id, retriedBy }) => {
      const next = byId.get(retriedBy ?? "");
      if (next) last.set(id, { id: next.id, status: next.status as RunSummary["status"] });
      return next?.retriedBy ? { id, retriedBy: next.retriedBy } : [];
    });
  }
  return last;
}
