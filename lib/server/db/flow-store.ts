import { randomBytes, randomUUID } from "node:crypto";
import { allSteps } from "@/lib/flow/graph";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { withoutSamples } from "@/lib/flow/sample";
import type { Driver } from "./connect";
import type { Prisma } from "./generated/client";
import { pageOf } from "./page";
import { hashOf, parseStored } from "./stored-json";

const SUMMARY = {
  omit: { text: true },
  include: {
    publication: {
      include: { version: { select: { hash: true, publisherId: true, frozen: { omit: { text: true } } } } },
    },
  },
} as const;

export type FlowRow = Prisma.FlowGetPayload<typeof SUMMARY>;
export type Draft = FlowRow & { flow: Flow };

/** `contains` takes %, _ and a backslash for pattern syntax, so both sides spell them with their full-width forms. */
const searchable = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("\0", " ")
    .replace(/[%_\\]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0));

/** Trying another Input ctx is no change that needs publishing. */
export const hashOfFlow = (flow: Flow): string => hashOf(stringifyJson(withoutSamples(flow)));

function columnsOf(flow: Flow) {
  const { name, description = "" } = flow;
  const text = stringifyJson(flow);
  return {
    name,
    description,
    searchText: searchable(`${name}\n${description}`),
    trigger: triggerConfigOf(flow).type,
    stepCount: allSteps(flow).length,
    updatedAt: new Date(),
    hash: hashOfFlow(flow),
    text,
  };
}

/** The cursor holds the row's place, not only its id, so paging goes on after that row is saved or deleted. */
const cursorOf = ({ updatedAt, id }: FlowRow) => `${updatedAt.getTime()}_${id}`;

function afterCursor(cursor: string): Prisma.FlowWhereInput {
  const [, time = 0, id = ""] = /^(\d{1,14})_(.+)$/.exec(cursor) ?? [];
  const updatedAt = new Date(Number(time));
  return { OR: [{ updatedAt: { lt: updatedAt } }, { updatedAt, id: { lt: id } }] };
}

export const createFlowStore = ({ prisma, write }: Driver) => ({
  async list(projectId: string, { search = "", limit, cursor }: { search?: string; limit: number; cursor?: string }) {
    const words = searchable(search).split(/\s+/).filter(Boolean);
    const rows = await prisma.flow.findMany({
      ...SUMMARY,
      where: {
        projectId,
        AND: words.map((word) => ({ searchText: { contains: word } })),
        ...(cursor && afterCursor(cursor)),
      },
      orderBy: [{ updatedAt: "desc" }, { id: "desc" }],
      take: limit + 1,
    });
    return pageOf(rows, limit, cursorOf);
  },

  names: (projectId: string) =>
    prisma.flow.findMany({ where: { projectId }, select: { id: true, name: true }, orderBy: { name: "asc" } }),

  /** Those whose draft or live version has this id anywhere in its text. */
  mentioning(projectId: string, id: string) {
    const has = { text: { contains: id } };
    return prisma.flow.findMany({
      where: { projectId, OR: [has, { publication: { version: has } }] },
      select: { id: true, name: true },
      orderBy: { name: "asc" },
    });
  },

  find: (projectId: string, id: string): Promise<FlowRow | null> =>
    prisma.flow.findUnique({ ...SUMMARY, where: { id, projectId } }),

  async draft(projectId: string, id: string): Promise<Draft | null> {
    const found = await prisma.flow.findUnique({ include: SUMMARY.include, where: { id, projectId } });
    if (!found) return null;
    const { text, ...row } = found;
    return { ...row, flow: parseStored<Flow>(text) };
  },

  create(projectId: string, flow: Flow): Promise<FlowRow> {
    const columns = columnsOf(flow);
    const hookId = randomBytes(16).toString("hex");
    const data = { ...columns, id: randomUUID(), projectId, revision: 1, hookId, createdAt: columns.updatedAt };
    return write((db) => db.flow.create({ ...SUMMARY, data }));
  },

  /** `null` when the stored revision is another. */
  save: (projectId: string, id: string, flow: Flow, revision: number): Promise<FlowRow | null> =>
    write(async (db) => {
      const data = { ...columnsOf(flow), revision: revision + 1 };
      const { count } = await db.flow.updateMany({ where: { id, projectId, revision }, data });
      return count ? db.flow.findUnique({ ...SUMMARY, where: { id } }) : null;
    }),

  delete: (projectId: string, id: string) => write((db) => db.flow.deleteMany({ where: { id, projectId } })),
});
