import { ApiError, type Run, type RunDetail, type RunEvent } from "@/lib/sdk";
import * as schemas from "@/lib/sdk/runs";
import type { StartedRun } from "../../runs/run-request";
import { startTestRun } from "../../runs/test-run";
import { route } from "./route";

const DAY_MS = 86_400_000;

const withoutSource = ({ flow, ctx, ...run }: RunDetail): Run => run;

async function* follow(run: StartedRun, signal: AbortSignal): AsyncGenerator<RunEvent> {
  await run.stored();
  yield { type: "run-started", run: run.summary };
  yield* run.follow(signal);
  if (signal.aborted) return;
  await run.finished;
  yield { type: "run-finished", run: await run.view(false) };
}

async function* recall(run: Run): AsyncGenerator<RunEvent> {
  yield { type: "run-started", run: schemas.runSummarySchema.parse(run) };
  yield { type: "run-finished", run };
}

export const runRoutes = [
  route({
    method: "POST",
    path: "/runs",
    summary: "Run a flow",
    role: "editor",
    body: schemas.startRunSchema,
    data: schemas.runSchema,
    async handle({ actor, body }, services) {
      const run = await startTestRun(services, actor, body, { isAccepted: !body.wait });
      await (body.wait ? run.finished : run.stored());
      return { data: await run.view(body.passes), status: body.wait ? undefined : 202 };
    },
  }),
  route({
    method: "POST",
    path: "/runs/stream",
    summary: "Run a flow and follow it, as events",
    role: "editor",
    body: schemas.startRunSchema,
    async handle({ actor, body }, services) {
      const run = await startTestRun(services, actor, body, { storeFirst: true });
      return { events: (signal) => follow(run, signal) };
    },
  }),
  route({
    method: "GET",
    path: "/runs",
    summary: "List runs, newest first",
    role: "viewer",
    query: schemas.runListQuerySchema,
    list: true,
    data: schemas.runSummarySchema,
    handle: ({ actor, query }, { db }) => db.runs.list(actor.projectId, query),
  }),
  route({
    method: "GET",
    path: "/runs/stats",
    summary: "Count and time runs, in equal spans of time",
    role: "viewer",
    query: schemas.runStatsQuerySchema,
    data: schemas.runStatsSchema,
    async handle({ actor, query: { since, until, ...query } }, { db }) {
      // The end is exclusive, and a run of this very millisecond counts.
      const untilMs = until ? Date.parse(until) : Date.now() + 1;
      const sinceMs = since ? Date.parse(since) : untilMs - DAY_MS;
      if (sinceMs >= untilMs) throw new ApiError(400, "BAD_REQUEST", '"since" must be earlier than "until".');
      return { data: await db.runs.stats(actor.projectId, { ...query, sinceMs, untilMs }) };
    },
  }),
  route({
    method: "GET",
    path: "/runs/:id",
    summary: "Read a run, with the flow that it ran and its Input ctx",
    role: "viewer",
    query: schemas.readRunQuerySchema,
    data: schemas.runDetailSchema,
    handle: async ({ actor, params, query }, { runs }) => ({
      data: await runs.find(actor.projectId, params.id, query.passes),
    }),
  }),
  route({
    method: "GET",
    path: "/runs/:id/passes/:loop/:indexes",
    summary: "Read one pass of a loop",
    role: "viewer",
    data: schemas.runPassSchema,
    async handle({ actor, params: { id, loop, indexes } }, { db }) {
      const pass = await db.runs.findPass(actor.projectId, id, loop, indexes.split(".").map(Number));
      if (pass) return { data: pass };
      throw new ApiError(404, "NOT_FOUND", `No ended run "${id}" has a pass ${indexes} of the loop "${loop}".`);
    },
  }),
  route({
    method: "GET",
    path: "/runs/:id/events",
    summary: "Follow a run, as events",
    role: "viewer",
    async handle({ actor: { projectId }, params: { id } }, { runs }) {
      const going = await runs.going(projectId, id);
      if (going) return { events: (signal) => follow(going, signal) };
      const run = withoutSource(await runs.find(projectId, id, false));
      return { events: () => recall(run) };
    },
  }),
  route({
    method: "POST",
    path: "/runs/:id/cancel",
    summary: "Cancel a run, and wait for it to end",
    role: "editor",
    data: schemas.runSchema,
    async handle({ actor: { projectId }, params: { id } }, { runs }) {
      const going = await runs.going(projectId, id);
      await going?.cancel();
      await going?.finished;
      return { data: withoutSource(await runs.find(projectId, id, false)) };
    },
  }),
];
