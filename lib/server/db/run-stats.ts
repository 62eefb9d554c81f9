import { RUN_STATUSES, type RunStatus } from "@/lib/flow/record";
import type { RunFilter, RunStats, RunTally } from "@/lib/sdk";
import { Prisma, type PrismaClient } from "./generated/client";
import { firstRunIdAt } from "./run-filter";

interface Group {
  bucket: bigint;
  status: RunStatus;
  runs: bigint;
  timed: bigint;
  totalMs: number | null;
  maxMs: number | null;
}

function tally(groups: Group[]): RunTally {
  const sum = (of: Group[], field: "runs" | "timed" | "totalMs") =>
    of.reduce((total, group) => total + Number(group[field]), 0);
  const withStatus = (status: RunStatus) => groups.filter((group) => group.status === status);
  const timed = sum(groups, "timed");
  return {
    counts: Object.fromEntries(RUN_STATUSES.map((one) => [one, sum(withStatus(one), "runs")])) as RunTally["counts"],
    meanDurationMs: timed ? sum(groups, "totalMs") / timed : null,
    maxDurationMs: timed ? Math.max(...groups.map(({ maxMs }) => Number(maxMs))) : null,
  };
}

export interface StatsQuery extends Omit<RunFilter, "since" | "until"> {
  sinceMs: number;
  untilMs: number;
  buckets: number;
}

export async function runStats(prisma: PrismaClient, projectId: string, query: StatsQuery): Promise<RunStats> {
  const { sinceMs, untilMs, buckets } = query;
  const bucketMs = Math.ceil((untilMs - sinceMs) / buckets);
  const conditions = (["flowId", "status", "source", "mode"] as const).flatMap((column) =>
    query[column] === undefined ? [] : Prisma.sql`${Prisma.raw(`"${column}"`)} = ${query[column]}`,
  );
  // Asking for a step's mode is asking for tests.
  const { isTest = query.mode !== undefined && query.mode !== "flow" } = query;
  conditions.push(Prisma.sql`"isTest" = ${Number(isTest)}`);
  const groups = await prisma.$queryRaw<Group[]>`
    SELECT ("createdAtMs" - ${BigInt(sinceMs)}) / ${BigInt(bucketMs)} AS "bucket", "status", COUNT(*) AS "runs",
      COUNT("durationMs") AS "timed", SUM("durationMs") AS "totalMs", MAX("durationMs") AS "maxMs"
    FROM "Run"
    WHERE ${Prisma.join([Prisma.sql`"projectId" = ${projectId}`, ...conditions], " AND ")}
      AND "id" >= ${firstRunIdAt(sinceMs)} AND "id" < ${firstRunIdAt(untilMs)}
    GROUP BY 1, 2`;
  return {
    bucketMs,
    buckets: Array.from({ length: buckets }, (_, at) => ({
      start: new Date(sinceMs + at * bucketMs).toISOString(),
      ...tally(groups.filter(({ bucket }) => Number(bucket) === at)),
    })),
    total: tally(groups),
  };
}
