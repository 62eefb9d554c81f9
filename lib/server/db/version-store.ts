import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import type { Driver } from "./connect";
import { hashOfFlow, type FlowRow } from "./flow-store";
import type { Frozen, Prisma, Publication, Version } from "./generated/client";
import { pageOf } from "./page";
import { parseStored } from "./stored-json";

export type PublicationRow = Publication;
export type VersionRow = Omit<Version, "text">;
export type FrozenRow = Omit<Frozen, "flowId" | "number">;

type Publisher = Pick<Version, "publisherId" | "publisherCap">;

/** A publication with what its trigger needs to start a run. */
export type Published = PublicationRow & Publisher & { flow: Flow; hookId: string };

/** How a version goes live, and who puts it there. */
type Facts = Pick<Publication, "trigger" | "webhookPath" | "nextRunAt"> & Publisher;
type FlowKey = Pick<FlowRow, "id" | "projectId">;

async function setLive(
  db: Prisma.TransactionClient,
  { id: flowId, projectId }: FlowKey,
  number: number,
  { publisherId, publisherCap, ...facts }: Facts,
): Promise<PublicationRow & Publisher> {
  await db.version.updateMany({ where: { flowId, number }, data: { publisherId, publisherCap } });
  const row = { ...facts, flowId, projectId, number, publishedAt: new Date(), lastSkippedAt: null };
  await db.publication.upsert({ where: { flowId }, create: row, update: row });
  return { ...row, publisherId, publisherCap };
}

const WITH_FLOW = { version: true, flow: { select: { hookId: true } } } as const;

const toPublished = ({
  version,
  flow,
  ...row
}: Prisma.PublicationGetPayload<{ include: typeof WITH_FLOW }>): Published => ({
  ...row,
  flow: parseStored<Flow>(version.text),
  hookId: flow.hookId,
  publisherId: version.publisherId,
  publisherCap: version.publisherCap,
});

export const createVersionStore = ({ prisma, write, transaction }: Driver) => ({
  /** Makes a new version, and that version the published one. */
  publish: (of: FlowKey, { flow, note, frozen }: { flow: Flow; note: string; frozen: FrozenRow[] }, facts: Facts) =>
    transaction(async (db) => {
      const { id: flowId, projectId } = of;
      const { _max } = await db.version.aggregate({ where: { flowId }, _max: { number: true } });
      const number = (_max.number ?? 0) + 1;
      const text = stringifyJson(flow);
      await db.version.createMany({
        data: { flowId, number, projectId, note, createdAt: new Date(), hash: hashOfFlow(flow), text },
      });
      if (frozen.length > 0) await db.frozen.createMany({ data: frozen.map((one) => ({ ...one, flowId, number })) });
      return setLive(db, of, number, facts);
    }),

  makeLive: (of: FlowKey, number: number, facts: Facts) => transaction((db) => setLive(db, of, number, facts)),

  frozen: (flowId: string, number: number): Promise<FrozenRow[]> =>
    prisma.frozen.findMany({ where: { flowId, number }, omit: { flowId: true, number: true } }),

  unpublish: (projectId: string, flowId: string) =>
    write((db) => db.publication.deleteMany({ where: { projectId, flowId } })),

  /** Of all projects: triggers belong to the server. */
  allPublished: async (flowId?: string): Promise<Published[]> =>
    (await prisma.publication.findMany({ where: { flowId, trigger: { not: "manual" } }, include: WITH_FLOW })).map(
      toPublished,
    ),

  async publishedIn(projectId: string): Promise<Published[]> {
    return (await prisma.publication.findMany({ where: { projectId }, include: WITH_FLOW })).map(toPublished);
  },

  async published(projectId: string, flowId: string): Promise<Published | null> {
    const row = await prisma.publication.findUnique({ where: { flowId, projectId }, include: WITH_FLOW });
    return row && toPublished(row);
  },

  async list(projectId: string, flowId: string, { limit, cursor }: { limit: number; cursor?: string }) {
    const rows = await prisma.version.findMany({
      where: { projectId, flowId, ...(cursor && { number: { lt: Number(/^\d{1,9}$/.exec(cursor)?.[0] ?? 0) } }) },
      omit: { text: true },
      orderBy: { number: "desc" },
      take: limit + 1,
    });
    return pageOf(rows, limit, ({ number }) => String(number));
  },

  async find(projectId: string, flowId: string, number: number): Promise<(VersionRow & { flow: Flow }) | null> {
    const found = await prisma.version.findUnique({ where: { flowId_number: { flowId, number }, projectId } });
    if (!found) return null;
    const { text, ...row } = found;
    return { ...row, flow: parseStored<Flow>(text) };
  },
});
