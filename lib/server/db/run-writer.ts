import { stringifyJson } from "@/lib/flow/json-text";
import { Roster } from "@/lib/flow/roster";
import type { Flow } from "@/lib/flow/schema";
import type { Role, RunSummary } from "@/lib/sdk";
import { letOthersIn, LONG_TEXT } from "../base/long-work";
import { isSealed, type Concealer, type Hide } from "./concealer";
import type { Driver, Writer } from "./connect";
import { holdFiles } from "./file-store";
import { ROWS_A_STATEMENT } from "./insert-rows";
import { packRun, type RunContent } from "./run-packing";
import { hashOf } from "./stored-json";
import type { Part } from "./value-table";

export interface RunOrigin {
  /** Who started it by hand. */
  by?: { userId: string | null; role: Role };
  /** The collections whose records it may hold. */
  holds: string[];
}

export interface RunWrite {
  projectId: string;
  summary: RunSummary;
  content: RunContent;
  /** Given with a run's first write, which creates its row. */
  first?: { flow: Flow; origin?: RunOrigin; givenFiles?: string[] };
  /** Nobody is promised that it is on disk. */
  mayLag?: boolean;
  /** Given with a later write. It stores the run's parts ahead of the commit. */
  addParts?(parts: Part[], hide: Hide): Promise<void>;
  /** More statements for the same commit, after the run's row is created. What `hide` gives is sealed if any of the run is. */
  alongside?(db: Writer, hide: Hide): Promise<void>;
}

/** Resolves when the writes are committed, all or none. */
export type SaveRuns = (...runs: RunWrite[]) => Promise<void>;

async function prepare({ projectId, summary, content, first, addParts, alongside }: RunWrite, hide: Hide) {
  const { id: runId, flowId, createdAt, finishedAt, error } = summary;
  const { detail, parts: plainParts } = packRun(content, first !== undefined && finishedAt !== null);
  if (addParts) await addParts(plainParts.splice(0), hide);
  const parts = plainParts.map(({ name, text }) => ({ name, text: hide(text), runId, projectId }));
  const flowText = first && summary.version === null ? stringifyJson(first.flow) : undefined;
  const snapshot = flowText && { id: hashOf(`${projectId} ${flowId} ${flowText}`), projectId, flowId, text: flowText };
  const changes = {
    status: summary.status,
    finishedAtMs: finishedAt === null ? null : BigInt(Date.parse(finishedAt)),
    durationMs: summary.durationMs,
    error: error && hide(stringifyJson(error)),
    detail: hide(detail),
  };
  const { flowName, version, source, mode, step } = summary;
  const fixed = { id: runId, projectId, flowId, flowName, version, source, mode, step, isTest: Number(summary.isTest) };
  const { retryOf } = summary;
  const hasFiles = first && (retryOf || first.givenFiles?.length) ? true : undefined;
  const hasSealed = () => isSealed(changes.detail) || parts.some(({ text }) => isSealed(text));
  return {
    runId,
    changes,
    row: first && {
      ...fixed,
      ...changes,
      origin: first.origin ? stringifyJson(first.origin) : null,
      parentRunId: summary.parentRunId ?? null,
      suspendedAtMs: null,
      snapshotId: snapshot ? snapshot.id : null,
      retryOf: summary.retryOf ?? null,
      retriedBy: null,
      isOvertaken: 0,
      isIndexed: 0,
      createdAtMs: BigInt(Date.parse(createdAt)),
    },
    parts,
    snapshot,
    hold: hasFiles && ((db: Writer) => holdFiles(db, { projectId, runId, retryOf }, first?.givenFiles)),
    alongside: alongside && ((db: Writer) => alongside(db, (text) => hide(text, hasSealed()))),
  };
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

async function apply(db: Writer, batch: Prepared[], insert: Driver["insert"]): Promise<void> {
  const now = new Date();
  const snapshots = new Map(batch.flatMap(({ snapshot }) => (snapshot ? [[snapshot.id, snapshot]] : [])));
  for (const [id, snapshot] of snapshots) {
    const { count } = await db.snapshot.updateMany({ where: { id }, data: { usedAt: now } });
    if (count === 0)
      await db.snapshot.upsert({ where: { id }, create: { ...snapshot, usedAt: now }, update: { usedAt: now } });
  }
  const rows = batch.flatMap(({ row }) => row ?? []);
  await insert(db, "Run", rows);
  for (const { row, runId, changes, hold, alongside } of batch) {
    await hold?.(db);
    await alongside?.(db);
    if (row) continue;
    const { status, finishedAtMs, durationMs, error, detail } = changes;
    await db.$executeRaw`UPDATE "Run" SET "status" = ${status}, "finishedAtMs" = ${finishedAtMs},
      "durationMs" = ${durationMs}, "error" = ${error}, "detail" = ${detail}, "isIndexed" = 0 WHERE "id" = ${runId}`;
  }
  const parts = batch.flatMap(({ parts }) => parts);
  await insert(db, "RunPart", parts);
}

const isOneStatement = (batch: Prepared[]) =>
  batch.length <= ROWS_A_STATEMENT &&
  batch.every(({ row, parts, snapshot, hold, alongside }) => row && !parts.length && !snapshot && !hold && !alongside);

const isLong = ({ parts }: Prepared) => parts.reduce((sum, { text }) => sum + text.length, 0) > LONG_TEXT;

/** Gives a function that resolves when a write is committed. Writes of one turn of the event loop share a commit. */
export function createRunWriter({ write, transaction, insert }: Driver, { hiderFor }: Concealer): SaveRuns {
  type Group = { batch: Prepared[]; committed: Promise<void> };
  // Apart, so that a caller who waits for its answer never waits for the disk because of another run.
  const next = new Roster<number, Group>();

  const commit = (batch: Prepared[], mayLag: boolean) =>
    (isOneStatement(batch) ? write : transaction)((db) => apply(db, batch, insert), { mayLag });

  function open(mayLag: boolean): Group {
    const batch: Prepared[] = [];
    const committed = new Promise(setImmediate).then(() => {
      next.delete(Number(mayLag));
      return commit(batch, mayLag);
    });
    next.set(Number(mayLag), { batch, committed });
    return { batch, committed };
  }

  return async (...runs) => {
    const prepared = await Promise.all(
      runs.map(async (run) => prepare(run, await hiderFor(run.projectId, run.content.ctx))),
    );
    const mayLag = runs.every((run) => run.mayLag);
    if (prepared.some(isLong)) return letOthersIn().then(() => commit(prepared, mayLag));
    const { batch, committed } = next.get(Number(mayLag)) ?? open(mayLag);
    batch.push(...prepared);
    // One run that cannot be stored, as when its flow has just been deleted, must not take the others with it.
    await committed.catch((error: unknown) =>
      batch.length > runs.length ? commit(prepared, mayLag) : Promise.reject(error),
    );
  };
}
