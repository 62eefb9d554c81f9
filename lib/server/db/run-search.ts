// A run's `words` are its input's and its error's, with a space between them. PostgreSQL has a GIN index of that list.
// SQLite has the FTS5 table "_RunWords", which is read newest first by `place`: the run's time, and a count within that
// millisecond. There `tags` lets the index itself narrow a search to a flow or a status.
import type { RunFilter } from "@/lib/sdk";
import type { Driver, Writer } from "./connect";
import { Prisma, type Run } from "./generated/client";
import { firstRunIdAt } from "./run-filter";

const { sql, raw, join } = Prisma;

const PLACE_BITS = 15n;
const placeAt = (timeMs: number | bigint) => BigInt(timeMs) << PLACE_BITS;
const timeOf = (runId: string) => Number.parseInt(runId.slice(0, 13).replace("-", ""), 16) || 0;

/** A common word fills a page from this many runs. */
const RECENT_RUNS = 2000;

const ENDINGS = ["succeeded", "failed", "cancelled"];

/** An ended run's tags never change. A tag only narrows, as the run's row is checked too. */
function tagsOf({ projectId, flowId, status }: { projectId: string; flowId?: string | null; status?: string }) {
  const stage = status && (ENDINGS.includes(status) ? status : "going");
  return [flowId ? `f${flowId}` : "", `p${projectId}`, stage ?? ""]
    .map((tag) => tag.replace(/[^a-z\d]/gi, ""))
    .filter(Boolean);
}

export type Unindexed = Pick<Run, "id" | "projectId" | "flowId" | "status" | "error" | "detail">;

export interface RunText {
  run: Unindexed;
  line: string;
  words: string;
}

/** Each phrase is words with a space between them. */
export type Search = RunFilter & { phrases: string[]; limit: number; cursor?: string };

function conditionsOf(projectId: string, { phrases, limit, cursor, since, until, isTest, ...equal }: Search) {
  const columns = Object.entries({ projectId, ...equal, isTest: isTest === undefined ? isTest : Number(isTest) });
  const bounds = [
    [">=", since && firstRunIdAt(Date.parse(since))],
    ["<", until && firstRunIdAt(Date.parse(until))],
    ["<", cursor],
  ] as const;
  return [
    ...columns.flatMap(([name, value]) => (value === undefined ? [] : sql`"Run".${raw(`"${name}"`)} = ${value}`)),
    ...bounds.flatMap(([test, id]) => (id ? sql`"Run"."id" ${raw(test)} ${id}` : [])),
  ];
}

async function searchSqlite(db: Writer, projectId: string, search: Search): Promise<string[]> {
  const { phrases, limit, cursor, since, until, flowId, status } = search;
  const tags = tagsOf({ projectId, flowId, status }).map((tag) => `tags:"${tag}"`);
  const match = [...phrases.map((phrase) => `words:"${phrase}"`), ...tags].join(" AND ");
  const endMs = Math.min(cursor ? timeOf(cursor) + 1 : 2 ** 47, until ? Date.parse(until) : Infinity);
  const between = (fromMs: number, toMs: number, tail: string) => db.$queryRaw<{ runId: string }[]>`
    SELECT "runId" FROM "_RunWords" CROSS JOIN "RunText" ON "place" = "_RunWords".rowid CROSS JOIN "Run" ON "id" = "runId"
    WHERE "_RunWords" MATCH ${match} AND ${join(conditionsOf(projectId, search), " AND ")}
      AND "_RunWords".rowid >= ${raw(`${placeAt(fromMs)}`)} AND "_RunWords".rowid < ${raw(`${placeAt(toMs)}`)}
    ${raw(tail)}`;
  const rows = await between(since ? Date.parse(since) : 0, endMs, `ORDER BY "_RunWords".rowid DESC LIMIT ${limit}`);
  // Within one millisecond places are not in the order of ids.
  const last = rows[limit - 1];
  const ties = last ? await between(timeOf(last.runId), timeOf(last.runId) + 1, "") : [];
  return [...new Set([...rows, ...ties].map(({ runId }) => runId))].sort().reverse().slice(0, limit);
}

/** Left to itself the planner takes a rare word for a common one, and reads every run from the newest on to find it. */
async function searchPostgresql(db: Writer, projectId: string, search: Search): Promise<string[]> {
  const { phrases, limit } = search;
  const inOrder = phrases.filter((phrase) => phrase.includes(" "));
  const hasWords = join(
    [
      sql`string_to_array("words", ' ') @> string_to_array(${phrases.join(" ")}, ' ')`,
      ...inOrder.map((phrase) => sql`strpos(' ' || "words" || ' ', ${` ${phrase} `}) > 0`),
    ],
    " AND ",
  );
  async function among(tail: string): Promise<string[]> {
    const rows = await db.$queryRaw<{ id: string }[]>`
      SELECT "id" FROM (SELECT "id" FROM "Run" WHERE ${join(conditionsOf(projectId, search), " AND ")} ${raw(tail)}) AS runs
      JOIN "RunText" ON "runId" = "id" WHERE ${hasWords} ORDER BY "id" || '' DESC LIMIT ${raw(`${limit}`)}`;
    return rows.map(({ id }) => id);
  }
  const recent = await among(`ORDER BY "id" DESC LIMIT ${Math.max(RECENT_RUNS, 2 * limit)}`);
  return recent.length === limit ? recent : among("");
}

export function createRunSearch({ prisma, transaction, dialect }: Driver) {
  /** Leaves out a run that has ended since it was read, or that another process is writing. */
  async function markIndexed(db: Writer, runs: Unindexed[]): Promise<Set<string>> {
    const lock = raw(dialect === "postgresql" ? "FOR NO KEY UPDATE SKIP LOCKED" : "");
    const ids = (some: Unindexed[]) => join(["", ...some.map(({ id }) => id)]);
    const ended = runs.filter(({ status }) => ENDINGS.includes(status));
    const rows = await db.$queryRaw<{ id: string }[]>`UPDATE "Run" SET "isIndexed" = 1 WHERE "id" IN (
      SELECT "id" FROM "Run" WHERE "id" IN (${ids(runs)}) AND "isIndexed" + 0 = 0
        AND ("status" NOT IN (${join(ENDINGS)}) OR "id" IN (${ids(ended)})) ${lock}) RETURNING "id"`;
    return new Set(rows.map(({ id }) => id));
  }

  async function add(db: Writer, given: RunText[]): Promise<number> {
    const marked = await markIndexed(
      db,
      given.map(({ run }) => run),
    );
    if (marked.size === 0) return 0;
    await db.$executeRaw`DELETE FROM "RunText" WHERE "runId" IN (${join([...marked])})`;
    const rows = given
      .filter(({ run }) => marked.has(run.id))
      .map(
        ({ run, line, words }) =>
          sql`(${join([run.id, `${placeAt(timeOf(run.id))}`, line, tagsOf(run).join(" "), words])})`,
      );
    const start = raw("CAST(column2 AS BIGINT)");
    const taken = sql`SELECT max("place") FROM "RunText" WHERE "place" >= ${start} AND "place" < ${start} + ${raw(`${placeAt(1)}`)}`;
    // FTS5 writes a new segment for each row that comes out of order.
    await db.$executeRaw`INSERT INTO "RunText" ("runId", "place", "line", "tags", "words")
      SELECT column1, coalesce((${taken}), ${start}) + row_number() OVER (PARTITION BY column2), column3, column4, column5
      FROM (VALUES ${join(rows)}) AS texts ORDER BY 2`;
    return marked.size;
  }

  return {
    /** Newest first. */
    unindexed(limit: number, { before, among }: { before?: string; among?: string[] }) {
      const which = among ? sql`"id" IN (${join(among)})` : sql`"id" < ${before ?? "g"}`;
      return prisma.$queryRaw<Unindexed[]>`SELECT "id", "projectId", "flowId", "status", "error", "detail" FROM "Run"
        WHERE "isIndexed" = 0 AND ${which} ORDER BY "id" DESC LIMIT ${raw(`${limit}`)}`;
    },

    /** Gives how many it wrote. */
    add: (texts: RunText[]) => transaction((db) => add(db, texts), { mayLag: true }),

    async lines(runIds: string[]): Promise<Map<string, string>> {
      const rows = await prisma.$queryRaw<{ runId: string; line: string }[]>`
        SELECT "runId", "line" FROM "RunText" WHERE "runId" IN (${join(["", ...runIds])})`;
      return new Map(rows.map(({ runId, line }) => [runId, line]));
    },

    /** The ids of the runs that have all the phrases, newest first. */
    find: (projectId: string, search: Search) =>
      (dialect === "sqlite" ? searchSqlite : searchPostgresql)(prisma, projectId, search),
  };
}
