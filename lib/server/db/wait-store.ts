// What runs wait for. Whoever ends a wait from outside also counts it on the run's pending row, in the same commit. A run
// is suspended only by a statement that compares that count, so an answer at any moment is either seen or wakes it.
import type { Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { PART_MARK, type WaitKind } from "@/lib/flow/waiting";
import type { Question } from "@/lib/steps/answer";
import type { Concealer } from "./concealer";
import type { Driver, Writer } from "./connect";
import type { Prisma, Wait } from "./generated/client";
import { parseStored } from "./stored-json";

/** Values of a pending run's `wakeAtMs` that are not times. */
export const WAKE = { byParent: -1, atOnce: 1, never: Number.MAX_SAFE_INTEGER };

/** open → answered, expired or closed. One is closed when its step is stopped. */
export type WaitState = "open" | "answered" | "expired" | "closed";

export interface WaitRow {
  place: string;
  kind: WaitKind;
  state: WaitState;
  turn: string | null;
  sinceMs: number;
  dueAtMs: number | null;
  childRunId: string | null;
}

/** A run, as the process that has it names it. */
export interface Holding {
  runId: string;
  projectId: string;
  holder: string;
}

const WITHOUT_TEXT = { question: true, answer: true } as const;

const toRow = ({ place, turn, childRunId, ...row }: Omit<Wait, "question" | "answer">): WaitRow => ({
  place,
  turn,
  childRunId,
  kind: row.kind as WaitKind,
  state: row.state as WaitState,
  sinceMs: Number(row.sinceMs),
  dueAtMs: row.dueAtMs === null ? null : Number(row.dueAtMs),
});

/** Replaces what an earlier try of the step left. */
export function putWait(db: Writer, { runId, projectId }: Omit<Holding, "holder">, row: WaitRow, texts = {}) {
  const data = { ...row, question: null, answer: null, ...texts };
  const where = { runId_place: { runId, place: row.place } };
  return db.wait.upsert({ where, create: { ...data, runId, projectId }, update: data, select: { place: true } });
}

/** Whether the run is still this holder's. It stays so until the commit. */
export const lockHeld = async (db: Writer, { runId, holder }: Holding): Promise<boolean> =>
  (await db.pendingRun.updateMany({ where: { runId, holder }, data: { holder } })).count > 0;

const countAnswer = (db: Writer, runId: string) =>
  db.$executeRaw`UPDATE "PendingRun" SET "answers" = coalesce("answers", 0) + 1,
    "wakeAtMs" = CASE WHEN "wakeAtMs" > 0 THEN CAST(${WAKE.atOnce} AS BIGINT) ELSE "wakeAtMs" END WHERE "runId" = ${runId}`;

/** For the commit that ends a run which another one may be waiting for. */
export async function answerParent(db: Writer, childRunId: string): Promise<void> {
  const where = { childRunId, state: "open" };
  const waits = await db.wait.updateManyAndReturn({ where, data: { state: "answered" }, select: { runId: true } });
  for (const { runId } of waits) await countAnswer(db, runId);
}

export function createWaitStore({ prisma, write, transaction }: Driver, { hiderFor, reveal }: Concealer) {
  const at = (runId: string, place: string) => ({ runId_place: { runId, place } });
  const hidden = async (projectId: string, value: unknown) => (await hiderFor(projectId, {}))(stringifyJson(value));
  const withQuestion = (row: Omit<Wait, "answer">) => ({
    ...toRow(row),
    question: row.question === null ? undefined : parseStored<Question>(reveal(row.question)),
  });

  async function find(runId: string, place: string) {
    const row = await prisma.wait.findUnique({ where: at(runId, place), omit: { answer: true } });
    return row ? withQuestion(row) : undefined;
  }

  return {
    find,

    ofRun: async (runId: string): Promise<WaitRow[]> =>
      (await prisma.wait.findMany({ where: { runId }, omit: WITHOUT_TEXT })).map(toRow),

    /** The waits that have been answered, if their count is no longer `known`. */
    async news(runId: string, known: number) {
      const count = (await prisma.pendingRun.findUnique({ where: { runId }, select: { answers: true } }))?.answers ?? 0;
      if (count === known) return undefined;
      const select = { place: true, turn: true };
      return { count, answered: await prisma.wait.findMany({ where: { runId, state: "answered" }, select }) };
    },

    async answerOf(runId: string, place: string): Promise<Json> {
      const { answer } = await prisma.wait.findUniqueOrThrow({ where: at(runId, place), select: { answer: true } });
      return parseStored(reveal(answer ?? "null"));
    },

    /** The run has reached the step. An answer that came early stands. Gives nothing to a process that has lost the run. */
    async open(run: Holding, row: WaitRow, question?: Question): Promise<WaitRow | undefined> {
      const texts = question && { question: await hidden(run.projectId, question) };
      const where = at(run.runId, row.place);
      return transaction(
        async (db) => {
          if (!(await lockHeld(db, run))) return undefined;
          // The child's end then comes either before this commit, or after it and finds the row.
          if (row.childRunId)
            await db.pendingRun.updateMany({ where: { runId: row.childRunId }, data: { crashes: { increment: 0 } } });
          const found = await db.wait.findUnique({ where, omit: WITHOUT_TEXT });
          const stands =
            found?.state === "answered" &&
            found.kind === row.kind &&
            !row.childRunId &&
            // An answer that names no try could have been to another of the step's questions.
            (found.turn === row.turn || (found.turn === null && !row.turn?.includes(PART_MARK)));
          if (stands) return toRow(await db.wait.update({ where, data: { turn: row.turn }, omit: WITHOUT_TEXT }));
          await putWait(db, run, row, texts);
          return row;
        },
        { mayLag: true },
      );
    },

    /** Gives the state that the wait then has: an answer may have come first. */
    async end({ runId, holder }: Holding, place: string, state: "expired" | "closed"): Promise<WaitState | undefined> {
      const count = await write(
        (db) => db.$executeRaw`UPDATE "Wait" SET "state" = ${state}
          WHERE "runId" = ${runId} AND "place" = ${place} AND "state" = 'open'
            AND EXISTS (SELECT 1 FROM "PendingRun" WHERE "runId" = ${runId} AND "holder" = ${holder})`,
        { mayLag: true },
      );
      return count > 0 ? state : (await find(runId, place))?.state;
    },

    /**
     * Gives nothing if this answer is the one that counts, and otherwise the state that kept it out. `turn` is that of the
     * wait which it was checked against, or `null` when the run had yet to reach the step.
     */
    async answer(
      run: Omit<Holding, "holder">,
      { place, kind, turn }: Pick<WaitRow, "place" | "kind" | "turn">,
      value: Json,
    ): Promise<Exclude<WaitState, "open"> | undefined> {
      const { runId } = run;
      const answer = await hidden(run.projectId, value);
      return transaction(async (db) => {
        const going = { runId, isCancelled: false };
        const { count: isGoing } = await db.pendingRun.updateMany({ where: going, data: { isCancelled: false } });
        const found = await db.wait.findUnique({ where: at(runId, place), omit: WITHOUT_TEXT });
        if (found && found.state !== "open") return found.state as Exclude<WaitState, "open">;
        if (!isGoing) return "closed";
        const nowMs = Date.now();
        if (found) {
          const where = { runId, place, state: "open", dueAtMs: { gt: nowMs }, ...(turn !== null && { turn }) };
          if ((await db.wait.updateMany({ where, data: { state: "answered", answer } })).count === 0) return "expired";
        } else {
          const early = { place, kind, turn: null, sinceMs: nowMs, dueAtMs: null, childRunId: null };
          await putWait(db, run, { ...early, state: "answered" }, { answer });
        }
        await countAnswer(db, runId);
        return undefined;
      });
    },

    /** A run that continues a failed one takes over its links, its answers and the runs that it had started. */
    inherit: ({ runId }: Holding, failedId: string, firstRunId: string) =>
      transaction(async (db) => {
        await db.pendingRun.updateMany({ where: { runId }, data: { firstRunId } });
        await db.$executeRaw`INSERT INTO "Wait" ("runId", "place", "projectId", "kind", "state", "sinceMs", "childRunId", "answer")
          SELECT ${runId}, "place", "projectId", "kind", CASE WHEN "kind" = 'flow' THEN 'closed' ELSE "state" END,
            "sinceMs", "childRunId", "answer"
          FROM "Wait" WHERE "runId" = ${failedId}
            AND ("kind" = 'flow' OR ("kind" IN ('callback', 'approval') AND "state" = 'answered'))
          ON CONFLICT DO NOTHING`;
      }),

    /** The run that a link leads to: the one that it names, or the latest that is continuing that one. */
    async runOfLink(namedId: string) {
      const going = await prisma.pendingRun.findFirst({
        where: { OR: [{ runId: namedId }, { firstRunId: namedId }] },
        select: { runId: true, projectId: true },
        orderBy: { runId: "desc" },
      });
      return going ?? undefined;
    },

    /** Those that are due soonest. */
    openOf: async (projectId: string, runId: string, take: number) =>
      (
        await prisma.wait.findMany({
          where: { runId, state: "open", run: { projectId } },
          omit: { answer: true },
          orderBy: [{ dueAtMs: { sort: "asc", nulls: "last" } }, { place: "asc" }],
          take,
        })
      ).map(withQuestion),

    /** Oldest run first, from the one after `after`. */
    async approvals(projectId: string, take: number, [runId = "", place = ""]: string[]) {
      const after: Prisma.WaitWhereInput = {
        runId: { gte: runId },
        OR: [{ runId: { gt: runId } }, { place: { gt: place } }],
      };
      const rows = await prisma.wait.findMany({
        where: { projectId, kind: "approval", state: "open", ...after },
        omit: { answer: true },
        include: { run: { select: { flowId: true, flowName: true, isTest: true } } },
        orderBy: [{ runId: "asc" }, { place: "asc" }],
        take,
      });
      return rows.map(({ run, ...row }) => ({
        ...withQuestion(row),
        runId: row.runId,
        ...run,
        isTest: run.isTest === 1,
      }));
    },
  };
}

export type ShownWait = NonNullable<Awaited<ReturnType<ReturnType<typeof createWaitStore>["find"]>>>;
