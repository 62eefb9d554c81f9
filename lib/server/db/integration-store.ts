import type { ModelSettings } from "@/lib/sdk";
import type { Driver } from "./connect";

export interface IntegrationRow {
  sealedDaytonaKey: string | null;
  models: ModelSettings | null;
}

export const createIntegrationStore = ({ prisma, write }: Driver) => ({
  async find(projectId: string): Promise<IntegrationRow> {
    const row = await prisma.integration.findUnique({ where: { projectId } });
    return {
      sealedDaytonaKey: row?.sealedDaytonaKey ?? null,
      models: row?.models ? (JSON.parse(row.models) as ModelSettings) : null,
    };
  },

  async change(projectId: string, { sealedDaytonaKey, models }: Partial<IntegrationRow>): Promise<void> {
    const update = { sealedDaytonaKey, models: models && JSON.stringify(models) };
    await write((db) => db.integration.upsert({ where: { projectId }, create: { projectId, ...update }, update }));
  },
});
