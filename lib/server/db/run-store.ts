import type { Call } from "@/lib/flow/record";
import { LRUCache } from "lru-cache";
import type { Flow } from "@/lib/flow/schema";
import type { Page, RunDetail, RunFilter, RunPass, RunSteps, RunSummary } from "@/lib/sdk";
import { isSealed, type Concealer } from "./concealer";
import type { Driver } from "./connect";
import type { Prisma, Run } from "./generated/client";
import { pageOf } from "./page";
import { CALLS_PART, createPassReader, type PlacedCalls } from "./pass-packing";
import { whereRuns } from "./run-filter";
import { LEFT_OVER_PART, unpackCtx, unpackRun } from "./run-packing";
import { createPartStore } from "./run-parts";
import { createRunPruning } from "./run-pruning";
import { lastRetries } from "./run-retries";
import { createRunSearch, type Unindexed } from "./run-search";
import { runStats, type StatsQuery } from "./run-stats";
import { createRunWriter, type RunOrigin } from "./run-writer";
import { hashOf, parseStored } from "./stored-json";

const KEPT_FLOW_CHARS = 8_000_000;

const toTime = (ms: bigint) => new Date(Number(ms)).toISOString();

const toSummary = (row: Omit<Run, "detail">, readError: (stored: string) => RunSummary["error"]): RunSummary => ({
  id: row.id,
  flowId: row.flowId,
  flowName: row.flowName,
  version: row.version,
  source: row.source as RunSummary["source"],
  mode: row.mode as RunSummary["mode"],
  step: row.step,
  isTest: row.isTest === 1,
  status: row.status as RunSummary["status"],
  error: row.error === null ? null : readError(row.error),
  createdAt: toTime(row.createdAtMs),
  finishedAt: row.finishedAtMs === null ? null : toTime(row.finishedAtMs),
  durationMs: row.durationMs,
  ...(row.retryOf !== null && { retryOf: row.retryOf }),
  ...(row.parentRunId !== null && { parentRunId: row.parentRunId }),
  ...(row.suspendedAtMs !== null && { suspendedAt: toTime(row.suspendedAtMs) }),
});

export function createRunStore(connection: Driver, concealer: Concealer) {
  const { prisma } = connection;
  const { reveal } = concealer;
  const parts = createPartStore(connection, concealer);

  const wholeError = (stored: string) => parseStored<NonNullable<RunSummary["error"]>>(reveal(stored));

  /** A list is made without the runs' input, so only here is it known which of a message's words are credentials. */
  const toListed = (row: Omit<Run, "detail">) =>
    toSummary(row, (stored) => {
      const mask = (text: string) =>
        (concealer.valuesIn(stored) ?? []).reduce((rest, value) => rest.replaceAll(value, "***"), text);
      const error = wholeError(stored);
      return { ...error, message: mask(error.message), ...(error.stack && { stack: mask(error.stack) }) };
    });

  // Neither a version nor a snapshot ever changes, and a worker reads one for every run.
  const flows = new LRUCache<string, Flow>({ maxSize: KEPT_FLOW_CHARS });

  async function flowOf({ flowId, version, snapshotId }: Run): Promise<Flow> {
    const key = `${flowId} ${version} ${snapshotId}`;
    const known = flows.get(key);
    if (known) return known;
    const { text } =
      flowId !== null && version !== null
        ? await prisma.version.findUniqueOrThrow({ where: { flowId_number: { flowId, number: version } } })
        : await prisma.snapshot.findUniqueOrThrow({ where: { id: snapshotId ?? "" } });
    const flow = parseStored<Flow>(text);
    flows.set(key, flow, { size: text.length });
    return flow;
  }

  /** The records, with the stored passes of each loop among them that lacks its own. */
  async function withPasses(projectId: string, id: string, top: RunSteps): Promise<RunSteps> {
    const readPass = createPassReader(parts.readerOf(projectId, id));
    async function fill(steps: RunSteps, outer: number[]): Promise<RunSteps> {
      const filled = { ...steps };
      for (const [key, record] of Object.entries(steps)) {
        if (record.passCount === undefined || record.passes) continue;
        const passes: RunPass[] = [];
        // An earlier try of the loop may have left more.
        for (let index = 0; index < record.passCount; index++) {
          const pass = await readPass(key, outer, index);
          if (pass) passes.push({ ...pass, steps: await fill(pass.steps, [...outer, index]) });
        }
        filled[key] = { ...record, passes };
      }
      return filled;
    }
    return fill(top, []);
  }

  const newest = (where: Prisma.RunWhereInput, take: number) =>
    prisma.run.findMany({ where, omit: { detail: true }, orderBy: { id: "desc" }, take });

  async function listed(rows: Omit<Run, "detail">[]): Promise<RunSummary[]> {
    const retries = await lastRetries(prisma, rows);
    return rows.map((row) => ({ ...toListed(row), ...(retries.has(row.id) && { lastRetry: retries.get(row.id) }) }));
  }

  return {
    search: createRunSearch(connection),
    save: createRunWriter(connection, concealer),
    ...createRunPruning(connection, concealer),
    parts,
    withPasses,

    async list(
      projectId: string,
      { limit, cursor, ...filter }: RunFilter & { limit: number; cursor?: string },
    ): Promise<Page<RunSummary>> {
      const rows = await newest({ ...whereRuns(projectId, filter), AND: { id: { lt: cursor } } }, limit + 1);
      return pageOf(await listed(rows), limit, ({ id }) => id);
    },

    /** Newest first. */
    summaries: async (projectId: string, ids: string[]) =>
      listed((await newest({ id: { in: ids } }, ids.length)).filter((row) => row.projectId === projectId)),

    readStart: async ({ id, detail, error }: Unindexed) => ({
      ctx: await unpackCtx(reveal(detail), (name) => parts.readHead(id, name)),
      error: error === null ? null : wholeError(error),
    }),

    stats: (projectId: string, query: StatsQuery) => runStats(prisma, projectId, query),

    /** The flow's latest ended run from the trigger on: a whole run, or a test in Previous mode of one of these steps. */
    async latestId(projectId: string, flowId: string, steps: string[]): Promise<string | undefined> {
      const modes = [{ mode: "flow" }, { mode: "previous", step: { in: steps } }];
      return (await newest({ projectId, flowId, finishedAtMs: { not: null }, OR: modes }, 1))[0]?.id;
    },

    async summary(projectId: string, id: string): Promise<RunSummary | undefined> {
      return (await newest({ projectId, id }, 1)).map(toListed)[0];
    },

    async find(projectId: string, id: string, hasPasses: boolean): Promise<RunDetail | null> {
      const row = await prisma.run.findUnique({ where: { id, projectId } });
      if (!row) return null;
      const content = await unpackRun(reveal(row.detail), parts.readerOf(projectId, id));
      if (hasPasses) content.steps = await withPasses(projectId, id, content.steps);
      const lastRetry = (await lastRetries(prisma, [row])).get(id);
      return { ...toSummary(row, wholeError), ...(lastRetry && { lastRetry }), ...content, flow: await flowOf(row) };
    },

    /** Whether the run is read with `***` in place of credentials. */
    async isKeyLost(projectId: string, id: string): Promise<boolean> {
      const row = await prisma.run.findUnique({ where: { id, projectId }, select: { detail: true } });
      return row && isSealed(row.detail) ? !concealer.valuesIn(row.detail) : parts.isKeyLost(projectId, id);
    },

    async origin(projectId: string, id: string): Promise<RunOrigin | undefined> {
      const row = await prisma.run.findUnique({ where: { id, projectId }, select: { origin: true } });
      return row?.origin ? parseStored(row.origin) : undefined;
    },

    findPass: (projectId: string, id: string, loopKey: string, indexes: number[]): Promise<RunPass | undefined> =>
      createPassReader(parts.readerOf(projectId, id))(loopKey, indexes.slice(0, -1), indexes.at(-1) ?? 0),

    /** The calls of the run's steps, by `placeId`. */
    async findCalls(projectId: string, runId: string): Promise<Map<string, Call[]>> {
      const rows = await prisma.runPart.findMany({ where: { runId, projectId, name: { startsWith: CALLS_PART } } });
      return new Map(rows.flatMap(({ text }) => parseStored<PlacedCalls>(reveal(text))));
    },

    async findLeftOver<LeftOver>(projectId: string, id: string): Promise<LeftOver | null> {
      return parseStored((await parts.readerOf(projectId, id)(LEFT_OVER_PART)) ?? "null");
    },

    /** The run that a webhook call with this dedupe key started, if it came after `since`. */
    async findSeenCall(flowId: string, dedupeKey: string, since: Date): Promise<string | undefined> {
      const where = { flowId_keyHash: { flowId, keyHash: hashOf(dedupeKey) }, seenAt: { gt: since } };
      return (await prisma.seenCall.findUnique({ where }))?.runId;
    },
  };
}
