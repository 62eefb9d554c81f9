import { z } from "zod";
import { loadFlow } from "@/lib/engine/load-flow";
import { assertRunnable } from "@/lib/engine/validate";
import { flowTestSchema, type Flow } from "@/lib/flow/schema";
import { realInputsSchema } from "@/lib/sdk/real-inputs";
import * as schemas from "@/lib/sdk/replay";
import type { Actor } from "../../base/actor";
import { requireDraft, requireFlow } from "../../project/flows/find-flow";
import { realInputsOf } from "../../runs/real-inputs";
import { runTests, testInfo } from "../../runs/replay/flow-tests";
import { isReplayable, liveVersionOf, replayRun } from "../../runs/replay/replay-run";
import { testFromRun } from "../../runs/replay/test-from-run";
import type { Services } from "../services";
import { route } from "./route";

async function runnableDraft({ db, settings }: Services, { projectId }: Actor, id: string, given: unknown) {
  if (given !== undefined) await requireFlow(db, projectId, id);
  const flow = given === undefined ? (await requireDraft(db, projectId, id)).flow : loadFlow(given, settings.limits);
  assertRunnable(flow, { mode: "flow" });
  return flow;
}

const testResults = ({ executor, access }: Services, actor: Actor, id: string, flow: Flow) =>
  runTests({ executor, info: testInfo(access.userOf(actor), id) }, flow);

export const replayRoutes = [
  route({
    method: "GET",
    path: "/flows/:id/steps/:key/inputs",
    summary: "Read a step's latest real inputs, failures first, each with what it takes to repeat it",
    role: "viewer",
    data: realInputsSchema,
    async handle({ actor, params: { id, key } }, services) {
      const { flow } = await requireDraft(services.db, actor.projectId, id);
      return { data: await realInputsOf(services, { actor, flowId: id, draft: flow, key }) };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/replay",
    summary: "Run the draft on the flow's latest runs, with no side effects, and say what changes, as events",
    role: "editor",
    body: schemas.replaySchema,
    async handle({ actor, params: { id }, body: { flow, limit, source } }, services) {
      const draft = await runnableDraft(services, actor, id, flow);
      const { data } = await services.db.runs.list(actor.projectId, { flowId: id, mode: "flow", source, limit });
      const summaries = data.filter(isReplayable);
      const live = await liveVersionOf(services.db, actor.projectId, id);
      async function* events(signal: AbortSignal): AsyncGenerator<schemas.ReplayEvent> {
        yield { type: "replay-started", count: summaries.length, liveVersion: live?.number ?? null };
        for (const summary of summaries) {
          const run = await services.db.runs.find(actor.projectId, summary.id, true);
          if (run)
            yield {
              type: "replayed",
              run: await services.shown.summary(actor, summary),
              ...(await replayRun(services, actor, { run, draft, live, signal })),
            };
        }
        yield { type: "replay-finished" };
      }
      return { events };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/test",
    summary: "Run the draft's tests, with no side effects",
    role: "editor",
    body: schemas.testFlowSchema,
    data: z.array(schemas.testResultSchema),
    handle: async ({ actor, params: { id }, body }, services) => ({
      data: await testResults(services, actor, id, await runnableDraft(services, actor, id, body.flow)),
    }),
  }),
  route({
    method: "POST",
    path: "/runs/:id/test",
    summary: "Turn a run into a test for its flow's file, saving nothing",
    role: "editor",
    data: flowTestSchema,
    async handle({ actor, params: { id } }, services) {
      const { db, runs } = services;
      // A run that is going has not been stored whole, and is refused for its status.
      const run = (await db.runs.find(actor.projectId, id, true)) ?? (await runs.find(actor.projectId, id, false));
      const draft = run.flowId === null ? null : await db.flows.draft(actor.projectId, run.flowId);
      return { data: await testFromRun(services, actor, run, draft?.flow ?? run.flow) };
    },
  }),
];
