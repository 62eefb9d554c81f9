import type { Usage, UsageQuery, UsageTally } from "@/lib/sdk";
import type { Driver } from "./connect";

export type Used =
  | { kind: "container" | "daytona"; ms: number }
  | { kind: "model"; model: string; inputTokens: number; outputTokens: number };

export interface UsingRun {
  projectId: string;
  flowId: string | null;
  runId: string;
}

const DEFAULT_SPAN_MS = 30 * 24 * 3_600_000;
const SUMS = { containerMs: true, daytonaMs: true, inputTokens: true, outputTokens: true } as const;

type Sums = Record<keyof typeof SUMS, bigint | null>;

const toTally = (sums: Sums): UsageTally => ({
  containerSeconds: Number(sums.containerMs) / 1000,
  daytonaSeconds: Number(sums.daytonaMs) / 1000,
  inputTokens: Number(sums.inputTokens),
  outputTokens: Number(sums.outputTokens),
});

export const createUsageStore = ({ prisma, write }: Driver) => ({
  async add({ projectId, flowId, runId }: UsingRun, used: Used): Promise<void> {
    const isModel = used.kind === "model";
    const model = isModel ? used.model : "";
    const amounts = isModel
      ? { inputTokens: used.inputTokens, outputTokens: used.outputTokens }
      : { [`${used.kind}Ms`]: used.ms };
    const entries = Object.entries(amounts).map(([name, amount]) => [name, BigInt(Math.ceil(amount))] as const);
    const at = new Date();
    const day = at.toISOString().slice(0, 10);
    await write((db) =>
      db.usage.upsert({
        where: { runId_model: { runId, model } },
        create: { runId, model, projectId, flowId, at, day, ...Object.fromEntries(entries) },
        update: Object.fromEntries(entries.map(([name, increment]) => [name, { increment }])),
      }),
    );
  },

  async sum(projectId: string, { since, until, runId }: UsageQuery): Promise<Usage> {
    const from = since ?? (runId === undefined ? Date.parse(until ?? new Date().toISOString()) - DEFAULT_SPAN_MS : 0);
    const where = { projectId, runId, at: { gte: new Date(from), lt: until && new Date(until) } };
    const total = await prisma.usage.aggregate({ where, _sum: SUMS });
    const days = await prisma.usage.groupBy({ by: "day", where, _sum: SUMS, orderBy: { day: "asc" } });
    const flows = await prisma.usage.groupBy({ by: "flowId", where, _sum: SUMS });
    const models = await prisma.usage.groupBy({ by: "model", where, _sum: SUMS, orderBy: { model: "asc" } });
    const saved = await prisma.flow.findMany({ where: { projectId }, select: { id: true, name: true } });
    const names = new Map<string | null, string>(saved.map(({ id, name }) => [id, name]));
    const seconds = (tally: UsageTally) => tally.containerSeconds + tally.daytonaSeconds;
    return {
      total: toTally(total._sum),
      days: days.map(({ day, _sum }) => ({ day, ...toTally(_sum) })),
      flows: flows
        .map(({ flowId, _sum }) => ({ flowId, flowName: names.get(flowId) ?? null, ...toTally(_sum) }))
        .sort((a, b) => seconds(b) - seconds(a)),
      models: models.flatMap(({ model, _sum }) => {
        const { inputTokens, outputTokens } = toTally(_sum);
        return model ? [{ model, inputTokens, outputTokens }] : [];
      }),
    };
  },
});
