// A suspended run is its pending row, whose `wakeAtMs` is under an index. Nothing reads it until that time.
import type { Driver, Writer } from "./connect";
import type { Prisma } from "./generated/client";
import { WAKE } from "./wait-store";

/** From here on these runs are queued like any other. */
export async function markAwake(db: Writer, where: Prisma.PendingRunWhereInput, data = {}): Promise<string[]> {
  const rows = await db.pendingRun.updateManyAndReturn({
    where,
    data: { ...data, wakeAtMs: null },
    select: { runId: true },
  });
  const ids = rows.map(({ runId }) => runId);
  await db.run.updateMany({ where: { id: { in: ids }, status: "waiting" }, data: { status: "queued" } });
  return ids;
}

export const createWakeStore = ({ prisma, write, transaction }: Driver) => ({
  /** When the next suspended run is due. */
  async nextAtMs(): Promise<number> {
    const where = { wakeAtMs: { gt: 0 } };
    const next = await prisma.pendingRun.findFirst({ where, select: { wakeAtMs: true }, orderBy: { wakeAtMs: "asc" } });
    return Number(next?.wakeAtMs ?? WAKE.never);
  },

  /** Gives the runs that this process has woken, and must now queue. */
  async wakeDue(byMs: number, take: number): Promise<string[]> {
    const where = { wakeAtMs: { gt: 0, lte: byMs } };
    const due = await prisma.pendingRun.findMany({
      where,
      select: { runId: true },
      orderBy: { wakeAtMs: "asc" },
      take,
    });
    if (due.length === 0) return [];
    const runId = { in: due.map((row) => row.runId) };
    return transaction((db) => markAwake(db, { ...where, runId }), { mayLag: true });
  },

  /** A run that its parent can no longer carry out goes on by itself, unless another process has it. */
  detach: (runId: string, holder: string) =>
    write((db) =>
      db.pendingRun.updateMany({
        where: { runId, wakeAtMs: WAKE.byParent, OR: [{ holder }, { holder: null }] },
        data: { wakeAtMs: WAKE.atOnce },
      }),
    ),

  /** The flow's runs that are suspended. */
  count: (projectId: string, flowId: string) => prisma.run.count({ where: { status: "waiting", projectId, flowId } }),

  /** The flow's runs, apart from the queued and running ones, that another run waits for or that wait for another. */
  async related(projectId: string, flowId: string): Promise<string[]> {
    const OR = [{ parentRunId: { not: null } }, { waits: { some: { kind: "flow", state: "open" } } }];
    const where = { wakeAtMs: { not: null }, run: { projectId, flowId, OR } };
    return (await prisma.pendingRun.findMany({ where, select: { runId: true } })).map(({ runId }) => runId);
  },
});
