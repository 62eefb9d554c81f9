import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Catalog, Content, Resource, ResourceKind } from "./resource";
import type { Driver } from "./connect";
import type { Resource as Row } from "./generated/client";
import { refitRecords } from "./record-refit";
import { parseStored } from "./stored-json";

const TOPIC = "resources";
const PART = "operations";
const PROJECTS_KEPT = 1000;

/** A connection that 0.1.0 stored has no type. */
const toResource = <Kind extends ResourceKind>({ text, ...row }: Row) =>
  ({
    ...row,
    settings: { ...(row.kind === "connection" && { type: "http" }), ...(parseStored(text) as object) },
  }) as Resource<Kind>;

const columnsOf = ({ name, settings, sealed = null }: Content<ResourceKind>) => ({
  name,
  sealed,
  text: stringifyJson(settings),
  updatedAt: new Date(),
});

export function createResourceStore({ prisma, write, transaction, changes, dialect }: Driver) {
  const catalogs = new LRUCache<string, Promise<Catalog>>({ max: PROJECTS_KEPT });
  changes.on(TOPIC, (projectId) => void (projectId === undefined ? catalogs.clear() : catalogs.delete(projectId)));

  async function readCatalog(projectId: string): Promise<Catalog> {
    const catalog = {
      secret: new Map(),
      connection: new Map(),
      collection: new Map(),
      script: new Map(),
      tool: new Map(),
    };
    for (const row of await prisma.resource.findMany({ where: { projectId } }))
      catalog[row.kind as ResourceKind].set(row.handle, toResource(row));
    return catalog;
  }

  const announcing = <Result>(projectId: string, work: Promise<Result>) =>
    work.finally(() => changes.announce(TOPIC, projectId));

  return {
    /** Held in memory until something in it changes, so a run pays no query for it. */
    catalog(projectId: string): Promise<Catalog> {
      const held = catalogs.get(projectId);
      if (held) return held;
      const reading = readCatalog(projectId);
      catalogs.set(projectId, reading);
      reading.catch(() => catalogs.delete(projectId));
      return reading;
    },

    /** Of all projects. */
    allSealed: async (): Promise<Resource[]> =>
      (await prisma.resource.findMany({ where: { sealed: { not: null } } })).map(toResource),

    /** Of all projects. */
    allConnections: async () =>
      (await prisma.resource.findMany({ where: { kind: "connection" } })).map(toResource<"connection">),

    document: async (connectionId: string): Promise<string | undefined> =>
      (await prisma.connectionDocument.findFirst({ where: { connectionId, part: PART } }))?.text,

    /** The ids of the project's collections that hold one of these records. */
    async holding(projectId: string, recordIds: string[]): Promise<string[]> {
      const where = { projectId, kind: "collection", records: { some: { id: { in: recordIds } } } };
      return (await prisma.resource.findMany({ where, select: { id: true } })).map(({ id }) => id);
    },

    /** Stores the same thing in another form, so it makes no new revision. A change made meanwhile wins. */
    rewrite({ id, projectId, revision, updatedAt }: Resource, content: Content<ResourceKind>) {
      const data = { ...columnsOf(content), updatedAt };
      return announcing(
        projectId,
        write((db) => db.resource.updateMany({ where: { id, revision }, data })),
      );
    },

    /** `null` when the name is taken. */
    async create<Kind extends ResourceKind>(projectId: string, kind: Kind, content: Content<Kind>) {
      const id = randomUUID();
      const columns = columnsOf(content);
      const handle = kind === "script" ? id : content.name;
      const data = { ...columns, id, projectId, kind, handle, revision: 1, createdAt: columns.updatedAt };
      const documents = content.document ? { create: { part: PART, text: content.document } } : undefined;
      try {
        return toResource<Kind>(
          await announcing(
            projectId,
            write((db) => db.resource.create({ data: { ...data, documents } })),
          ),
        );
      } catch (error) {
        if ((error as { code?: string }).code === "P2002") return null;
        throw error;
      }
    },

    /** `null` when it has changed since `old` was read. */
    update: <Kind extends ResourceKind>(old: Resource<Kind>, content: Content<Kind>): Promise<Resource<Kind> | null> =>
      announcing(
        old.projectId,
        transaction(async (db) => {
          const { id, revision } = old;
          const data = { ...columnsOf(content), revision: revision + 1 };
          const { count } = await db.resource.updateMany({ where: { id, revision }, data });
          if (count === 0) return null;
          const { document: text } = content;
          if (text !== undefined) await db.connectionDocument.deleteMany({ where: { connectionId: id } });
          if (text) await db.connectionDocument.createMany({ data: { connectionId: id, part: PART, text } });
          const [before, after]: [Resource["settings"], Resource["settings"]] = [old.settings, content.settings];
          if ("unique" in before && "unique" in after) await refitRecords(db, dialect, id, before, after);
          return toResource<Kind>({ ...old, ...data });
        }),
      ),

    delete: ({ id, projectId }: Resource) =>
      announcing(
        projectId,
        write((db) => db.resource.deleteMany({ where: { id } })),
      ),
  };
}
