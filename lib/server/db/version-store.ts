import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import type { Connection } from "./connect";
import type { Draft } from "./flow-store";
import type { Frozen, Prisma, Publication, Version } from "./generated/client";
import { pageOf } from "./page";
import { parseStored } from "./stored-json";

export type PublicationRow = Publication;
export type VersionRow = Omit<Version, "text">;
export type FrozenRow = Omit<Frozen, "flowId" | "number">;

type Publisher = Pick<Version, "publisherId" | "publisherCap">;

/** A publication with what its trigger needs to start a run. */
export type Published = PublicationRow & Publisher & { flow: Flow; hookId: string };

type Facts = Pick<Publication, "webhookPath" | "nextRunAt"> &
  Pick<Version, "note"> &
  Publisher & { frozen: FrozenRow[] };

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

export const createVersionStore = ({ prisma, write, transaction }: Connection) => ({
  /** Makes the draft a new version, and that version the published one. */
  publish: (draft: Draft, { note, publisherId, publisherCap, frozen, ...facts }: Facts): Promise<Published> =>
    transaction(async (db) => {
      const { id: flowId, projectId, hash, trigger, flow, hookId } = draft;
      const { _max } = await db.version.aggregate({ where: { flowId }, _max: { number: true } });
      const number = (_max.number ?? 0) + 1;
      const createdAt = new Date();
      await db.version.createMany({
        data: {
          flowId,
          number,
          projectId,
          note,
          publisherId,
          publisherCap,
          createdAt,
          hash,
          text: stringifyJson(flow),
        },
      });
      if (frozen.length > 0) await db.frozen.createMany({ data: frozen.map((one) => ({ ...one, flowId, number })) });
      const row = { ...facts, flowId, projectId, number, trigger, publishedAt: createdAt, lastSkippedAt: null };
      await db.publication.upsert({ where: { flowId }, create: row, update: row });
      return { ...row, flow, hookId, publisherId, publisherCap };
    }),

  frozen: (flowId: string, number: number): Promise<FrozenRow[]> =>
    prisma.frozen.findMany({ where: { flowId, number }, omit: { flowId: true, number: true } }),

  unpublish: (projectId: string, flowId: string) =>
    write((db) => db.publication.deleteMany({ where: { projectId, flowId } })),

  /** Of all projects: triggers belong to the server. */
  allPublished: async (flowId?: string): Promise<Published[]> =>
    (await prisma.publication.findMany({ where: { flowId, trigger: { not: "manual" } }, include: WITH_FLOW })).map(
      toPublished,
    ),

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
