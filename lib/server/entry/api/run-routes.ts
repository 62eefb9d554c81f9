import { recordOf } from "@/lib/engine/frame";
import { ApiError, type Run, type RunDetail, type RunEvent } from "@/lib/sdk";
import * as schemas from "@/lib/sdk/runs";
import type { StartedRun } from "../../runs/run-request";
import { retryRun } from "../../runs/retry-run";
import { listRuns } from "../../runs/search/list-runs";
import { runAgain } from "../../runs/run-again";
import { withReadings } from "../../runs/step-places";
import { startTestRun } from "../../runs/test-run";
import { withBatchItems } from "../../runs/shown/batch-items";
import { inBrief } from "../../runs/shown/brief";
import { showCalls } from "../../runs/shown/calls";
import { showPass, showRun, showStep, showSummary, type Filter } from "../../runs/shown/filters";
import { withStreamedPasses } from "../../runs/shown/streamed-passes";
import type { Actor } from "../../base/actor";
import type { Services } from "../services";
import { answerOf } from "../webhooks/run-answer";
import { route } from "./route";

const DAY_MS = 86_400_000;

const withoutSource = ({ flow, ctx, ...run }: RunDetail): Run => run;

const asAsked = <Whole extends Run>(run: Whole, { brief }: { brief: boolean }) => (brief ? inBrief(run) : run);

/** Which records a run holds is known for certain only at its end, so `filterNow` is asked again then. */
async function* follow(
  run: StartedRun,
  filterNow: () => Promise<Filter>,
  query: { brief: boolean },
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  await run.stored();
  const filter = await filterNow();
  yield { type: "run-started", run: showSummary(run.summary, filter) };
  for await (const event of run.follow(signal)) {
    if (event.type === "step-finished") yield { ...event, record: showStep(event.record, filter) };
    else yield "reply" in event && event.reply ? { ...event, reply: filter.value(event.reply) ?? undefined } : event;
  }
  if (signal.aborted) return;
  await run.finished;
  yield { type: "run-finished", run: asAsked(showRun(await run.view(false), await filterNow()), query) };
}

/** For a run that the caller has just started. Credentials that they sent themselves need no hiding from them. */
async function filterOfOwn({ runs, shown }: Services, actor: Actor, run: StartedRun): Promise<Filter> {
  if (run.summary.mode !== "last-run") return shown.masks(actor);
  return shown.masks(actor, (await runs.find(actor.projectId, run.summary.id, false)).ctx);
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
    async handle({ actor, body, keepBodyUntil }, services) {
      const { run, flow } = await startTestRun(services, actor, body, { isAccepted: !body.wait });
      keepBodyUntil(services.runs.doneHere(run.summary.id));
      await (body.wait ? run.finished : run.stored());
      const data = showRun(await run.view(body.passes), await filterOfOwn(services, actor, run));
      return { data: withBatchItems(data, flow), status: body.wait ? undefined : 202 };
    },
  }),
  route({
    method: "POST",
    path: "/runs/stream",
    summary: "Run a flow and follow it, as events",
    role: "editor",
    query: schemas.followRunQuerySchema,
    body: schemas.startRunSchema,
    async handle({ actor, query, body, keepBodyUntil }, services) {
      const { run } = await startTestRun(services, actor, body, { storeFirst: true });
      keepBodyUntil(services.runs.doneHere(run.summary.id));
      return { events: (signal) => follow(run, () => filterOfOwn(services, actor, run), query, signal) };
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
    handle: ({ actor, query }, services) => listRuns(services, actor, query),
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
    async handle({ actor, params, query, answered }, { db, runs, readRun, shown, settings }) {
      const { projectId } = actor;
      const withPasses = async () => shown.detail(actor, await runs.find(projectId, params.id, true));
      const stored = await readRun(projectId, params.id, answered());
      const run = await (query.passes && !stored.finishedAt ? withPasses() : shown.detail(actor, stored));
      const data = {
        ...(await shown.withWaits(actor, asAsked(run, query))),
        answer: await answerOf(run, withPasses, settings.limits),
      };
      return {
        data: query.passes ? withStreamedPasses(db, projectId, data, await shown.filterFor(actor, stored)) : data,
      };
    },
  }),
  route({
    method: "GET",
    path: "/runs/:id/steps/:key",
    summary: "Read one step of a run",
    role: "viewer",
    data: schemas.runStepSchema,
    async handle({ actor, params: { id, key }, answered }, { readRun, shown }) {
      const run = await readRun(actor.projectId, id, answered());
      const record = recordOf(run.steps, key);
      if (record) return { data: showStep(record, await shown.filterFor(actor, run)) };
      throw new ApiError(404, "NOT_FOUND", `Run "${id}" has no finished step "${key}" outside its loops.`);
    },
  }),
  route({
    method: "POST",
    path: "/runs/:id/again",
    summary: "Run a flow on the input of an earlier run",
    role: "editor",
    body: schemas.runAgainSchema,
    data: schemas.runSchema,
    async handle({ actor, params, body }, services) {
      const earlier = await services.runs.find(actor.projectId, params.id, false);
      const run = await runAgain(services, actor, earlier, body);
      await (body.wait ? run.finished : run.stored());
      const data = showRun(await run.view(true), await services.shown.masks(actor, earlier.ctx));
      return { data, status: body.wait ? undefined : 202 };
    },
  }),
  route({
    method: "POST",
    path: "/runs/:id/retry",
    summary: "Go on with a failed run, from the step that failed",
    role: "editor",
    body: schemas.runRetrySchema,
    data: schemas.runSchema,
    async handle({ actor, params, body: { version, wait, passes } }, services) {
      const { runs, shown } = services;
      const id = await retryRun(services, actor, params.id, version, wait);
      if (wait) await (await runs.going(actor.projectId, id))?.finished;
      const data = withoutSource(await shown.detail(actor, await runs.find(actor.projectId, id, passes)));
      return { data, status: wait ? undefined : 202 };
    },
  }),
  route({
    method: "GET",
    path: "/runs/:id/passes/:loop/:indexes",
    summary: "Read one pass of a loop",
    role: "viewer",
    data: schemas.runPassSchema,
    async handle({ actor, params: { id, loop, indexes } }, { db, runs, shown }) {
      const pass = await db.runs.findPass(actor.projectId, id, loop, indexes.split(".").map(Number));
      if (pass)
        return { data: showPass(pass, await shown.filterFor(actor, await runs.find(actor.projectId, id, false))) };
      throw new ApiError(404, "NOT_FOUND", `No ended run "${id}" has a pass ${indexes} of the loop "${loop}".`);
    },
  }),
  route({
    method: "GET",
    path: "/runs/:id/calls",
    summary: "Read the calls that a run made, with their answers",
    role: "viewer",
    query: schemas.runCallsQuerySchema,
    data: schemas.stepCallsSchema.array(),
    async handle({ actor, params: { id }, query }, { db, runs, shown }) {
      const run = await runs.find(actor.projectId, id, false);
      await shown.assertMayRead(actor, id);
      const recorded = await db.runs.findCalls(actor.projectId, id);
      const places = showCalls(recorded, await shown.masks(actor, run.ctx), query.step);
      return { data: await withReadings(db, actor.projectId, run, places) };
    },
  }),
  route({
    method: "GET",
    path: "/runs/:id/events",
    summary: "Follow a run, as events",
    role: "viewer",
    query: schemas.followRunQuerySchema,
    async handle({ actor, params: { id }, query, answered }, { runs, readRun, shown }) {
      const going = await runs.going(actor.projectId, id);
      const whole = await readRun(actor.projectId, id, answered());
      if (going) return { events: (signal) => follow(going, () => shown.filterFor(actor, whole), query, signal) };
      const run = withoutSource(await shown.detail(actor, whole));
      return { events: () => recall(asAsked(run, query)) };
    },
  }),
  route({
    method: "POST",
    path: "/runs/:id/cancel",
    summary: "Cancel a run, and wait for it to end",
    role: "editor",
    data: schemas.runSchema,
    async handle({ actor, params: { id } }, { runs, shown }) {
      await runs.cancel(actor.projectId, id);
      return { data: withoutSource(await shown.detail(actor, await runs.find(actor.projectId, id, false))) };
    },
  }),
];
