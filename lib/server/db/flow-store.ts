import { randomBytes, randomUUID } from "node:crypto";
import { allSteps } from "@/lib/flow/graph";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow } from "@/lib/flow/schema";
import type { FlowListQuery, TagCount } from "@/lib/sdk/flows";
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

/** The column's text for these tags. Normalising undoes what `searchable` did to them. */
const tagsColumn = (tags: string[]) => ` ${tags.map(searchable).join(" ")} `;
export const tagsOf = ({ tags }: { tags: string }): string[] => tags.normalize("NFKC").split(" ").filter(Boolean);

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

type Filter = FlowListQuery & { limit: number };

function matching({ search = "", tags = "", trigger, status }: Filter): Prisma.FlowWhereInput[] {
  const words = searchable(search).split(/\s+/).filter(Boolean);
  const wanted = tags.split(",").flatMap((tag) => tag.trim() || []);
  return [
    ...words.map((word) => ({ OR: [{ searchText: { contains: word } }, { tags: { contains: word } }] })),
    ...wanted.map((tag) => ({ tags: { contains: tagsColumn([tag]) } })),
    { trigger },
    status === "published" ? { publication: { isNot: null } } : status === "draft" ? { publication: { is: null } } : {},
  ];
}

export const createFlowStore = ({ prisma, write }: Driver) => ({
  /** With `keeps`, only the flows that it accepts, which it is asked in turn until the page is full. */
  async list(projectId: string, filter: Filter, keeps?: (id: string) => Promise<boolean>) {
    const { limit, sort } = filter;
    const rows: (FlowRow & { cursor: string })[] = [];
    for (let { cursor } = filter; ;) {
      // By name, the cursor counts the rows passed: a name can be too long for an address.
      const skip = sort ? Number(/^\d{1,9}$/.exec(cursor ?? "")?.[0] ?? 0) : 0;
      const found = await prisma.flow.findMany({
        ...SUMMARY,
        where: { projectId, AND: matching(filter), ...(cursor && !sort && afterCursor(cursor)) },
        orderBy: sort ? [{ searchText: "asc" }, { id: "asc" }] : [{ updatedAt: "desc" }, { id: "desc" }],
        skip,
        take: limit + 1,
      });
      for (const [at, row] of found.entries()) {
        cursor = sort ? String(skip + at + 1) : cursorOf(row);
        if (!keeps || (await keeps(row.id))) rows.push({ ...row, cursor });
      }
      if (rows.length > limit || found.length <= limit) return pageOf(rows, limit, (row) => row.cursor);
    }
  },

  async tags(projectId: string): Promise<TagCount[]> {
    const counts = new Map<string, number>();
    const rows = await prisma.flow.findMany({ where: { projectId }, select: { tags: true } });
    for (const name of rows.flatMap(tagsOf).sort()) counts.set(name, (counts.get(name) ?? 0) + 1);
    return [...counts].map(([name, count]) => ({ name, count }));
  },

  setTags: (projectId: string, id: string, tags: string[]) =>
    write((db) =>
      db.flow.updateMany({ where: { id, projectId }, data: { tags: tagsColumn([...new Set(tags)].sort()) } }),
    ),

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
