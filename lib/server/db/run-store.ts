import type { Call } from "@/lib/flow/record";
import { LRUCache } from "lru-cache";
import type { Flow } from "@/lib/flow/schema";
import type { Page, RunDetail, RunFilter, RunPass, RunSteps, RunSummary } from "@/lib/sdk";
import type { Concealer } from "./concealer";
import type { Driver } from "./connect";
import type { Prisma, Run } from "./generated/client";
import { pageOf } from "./page";
import { firstRunIdAt, whereRuns } from "./run-filter";
import { CALLS_PART, createUnpacker, LEFT_OVER_PART, passesPartName, passesPrefix } from "./run-packing";
import { runStats, type StatsQuery } from "./run-stats";
import { createRunWriter, type RunOrigin } from "./run-writer";
import { hashOf, parseStored } from "./stored-json";

/** SQLite deletes on the thread that answers requests, which this many hold up for a few milliseconds. */
const RUNS_A_DELETE = 100;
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
});

export function createRunStore(connection: Driver, concealer: Concealer) {
  const { prisma, write } = connection;
  const { reveal } = concealer;

  const wholeError = (stored: string) => parseStored<NonNullable<RunSummary["error"]>>(reveal(stored));

  /** A list is made without the runs' input, so only here is it known which of a message's words are credentials. */
  const toListed = (row: Omit<Run, "detail">) =>
    toSummary(row, (stored) => {
      const mask = (text: string) =>
        (concealer.valuesIn(stored) ?? []).reduce((rest, value) => rest.replaceAll(value, "***"), text);
      const error = wholeError(stored);
      return { ...error, message: mask(error.message), ...(error.stack && { stack: mask(error.stack) }) };
    });

  const findPart = async (projectId: string, runId: string, name: string) => {
    const part = await prisma.runPart.findUnique({ where: { runId_name: { runId, name }, projectId } });
    return part && { text: reveal(part.text) };
  };

  const unpackerFor = (projectId: string, runId: string) =>
    createUnpacker(async (name) => (await findPart(projectId, runId, name))?.text ?? "null");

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

  async function addPasses(runId: string, top: RunSteps, unpacker: ReturnType<typeof createUnpacker>) {
    const stretches = new Map<string, string[]>();
    for (const { name, text } of await prisma.runPart.findMany({ where: { runId, name: { startsWith: "passes/" } } })) {
      const prefix = name.slice(0, name.lastIndexOf("/") + 1);
      stretches.set(prefix, [...(stretches.get(prefix) ?? []), reveal(text)]);
    }
    async function fill(steps: RunSteps, outer: number[]): Promise<void> {
      for (const [key, record] of Object.entries(steps)) {
        if (record.passCount === undefined) continue;
        record.passes = [];
        for (const text of stretches.get(passesPrefix(key, outer)) ?? [])
          record.passes.push(...(await unpacker.passes(text)));
        record.passes.sort((a, b) => a.index - b.index);
        for (const pass of record.passes) await fill(pass.steps, [...outer, pass.index]);
      }
    }
    await fill(top, []);
  }

  async function deleteWhere(where: Prisma.RunWhereInput, signal?: AbortSignal): Promise<void> {
    while (!signal?.aborted) {
      const rows = await prisma.run.findMany({ where, select: { id: true }, take: RUNS_A_DELETE });
      if (rows.length === 0) return;
      await write((db) => db.run.deleteMany({ where: { id: { in: rows.map(({ id }) => id) } } }));
      await new Promise(setImmediate);
    }
  }

  const newest = (where: Prisma.RunWhereInput, take: number) =>
    prisma.run.findMany({ where, omit: { detail: true }, orderBy: { id: "desc" }, take });

  return {
    save: createRunWriter(connection, concealer),

    async list(
      projectId: string,
      { limit, cursor, ...filter }: RunFilter & { limit: number; cursor?: string },
    ): Promise<Page<RunSummary>> {
      const rows = await newest({ ...whereRuns(projectId, filter), AND: { id: { lt: cursor } } }, limit + 1);
      return pageOf(rows.map(toListed), limit, ({ id }) => id);
    },

    stats: (projectId: string, query: StatsQuery) => runStats(prisma, projectId, query),

    /** The flow's latest ended run from the trigger on: a whole run, or a test in Previous mode of one of these steps. */
    async latestId(projectId: string, flowId: string, steps: string[]): Promise<string | undefined> {
      const modes = [{ mode: "flow" }, { mode: "previous", step: { in: steps } }];
      return (await newest({ projectId, flowId, finishedAtMs: { not: null }, OR: modes }, 1))[0]?.id;
    },

    async summary(projectId: string, id: string): Promise<RunSummary | undefined> {
      return (await newest({ projectId, id }, 1)).map(toListed)[0];
    },

    async find(projectId: string, id: string, withPasses: boolean): Promise<RunDetail | null> {
      const row = await prisma.run.findUnique({ where: { id, projectId } });
      if (!row) return null;
      const unpacker = unpackerFor(projectId, id);
      const content = await unpacker.content(reveal(row.detail));
      if (withPasses) await addPasses(id, content.steps, unpacker);
      return { ...toSummary(row, wholeError), ...content, flow: await flowOf(row) };
    },

    async origin(projectId: string, id: string): Promise<RunOrigin | undefined> {
      const row = await prisma.run.findUnique({ where: { id, projectId }, select: { origin: true } });
      return row?.origin ? parseStored(row.origin) : undefined;
    },

    async findPass(projectId: string, id: string, loopKey: string, indexes: number[]): Promise<RunPass | undefined> {
      const index = indexes.at(-1) ?? 0;
      const part = await findPart(projectId, id, passesPartName(loopKey, indexes.slice(0, -1), index));
      return part ? (await unpackerFor(projectId, id).passes(part.text, index))[0] : undefined;
    },

    /** The calls of the run's steps, by `placeId`. */
    async findCalls(projectId: string, id: string): Promise<Map<string, Call[]>> {
      return new Map(parseStored<[string, Call[]][]>((await findPart(projectId, id, CALLS_PART))?.text ?? "[]"));
    },

    async findLeftOver<LeftOver>(projectId: string, id: string): Promise<LeftOver | null> {
      return parseStored((await findPart(projectId, id, LEFT_OVER_PART))?.text ?? "null");
    },

    /** The run that a webhook call with this dedupe key started, if it came after `since`. */
    async findSeenCall(flowId: string, dedupeKey: string, since: Date): Promise<string | undefined> {
      const where = { flowId_keyHash: { flowId, keyHash: hashOf(dedupeKey) }, seenAt: { gt: since } };
      return (await prisma.seenCall.findUnique({ where }))?.runId;
    },

    deleteOfFlow: (projectId: string, flowId: string) => deleteWhere({ projectId, flowId }),

    async prune(projectId: string, before: { runs: Date; seenCalls: Date }, signal?: AbortSignal): Promise<void> {
      await deleteWhere({ projectId, id: { lt: firstRunIdAt(before.runs.getTime()) } }, signal);
      if (signal?.aborted) return;
      // A snapshot is marked as used after each of its runs is created, so it outlives them all.
      await write((db) => db.snapshot.deleteMany({ where: { projectId, usedAt: { lt: before.runs } } }));
      await write((db) => db.seenCall.deleteMany({ where: { projectId, seenAt: { lt: before.seenCalls } } }));
    },
  };
}
