import pLimit from "p-limit";
import { z } from "zod";
import { placeId } from "@/lib/flow/record";
import { ApiError } from "@/lib/sdk";
import { answerWaitSchema, approvalQuerySchema, approvalSchema, waitingCountSchema } from "@/lib/sdk/waits";
import { pageOf } from "../../db/page";
import { requireFlow } from "../../project/flows/find-flow";
import { showWait } from "../../runs/shown/waits";
import { RETRY_PLACE } from "../../runs/waits/stored-waits";
import { assertOpen, emailOf, submit, verdictOf } from "../links/answering";
import { route } from "./route";

export const waitRoutes = [
  route({
    method: "GET",
    path: "/flows/:id/waiting",
    summary: "Count a flow's suspended runs",
    role: "viewer",
    data: waitingCountSchema,
    async handle({ actor: { projectId }, params: { id } }, { db }) {
      await requireFlow(db, projectId, id);
      return { data: { count: await db.wakes.count(projectId, id) } };
    },
  }),
  route({
    method: "GET",
    path: "/approvals",
    summary: "List the approvals that wait for an answer",
    role: "viewer",
    query: approvalQuerySchema,
    list: true,
    data: approvalSchema,
    async handle({ actor, query: { limit, cursor = "" } }, { db, shown }) {
      const rows = await db.waits.approvals(actor.projectId, limit + 1, cursor.split(" "));
      const { data, nextCursor } = pageOf(rows, limit, ({ runId, place }) => `${runId} ${place}`);
      const filters = new Map<string, ReturnType<typeof shown.filterFor>>();
      const approvals = await pLimit(1).map(data, async (row) => {
        const { runId, flowId, flowName, isTest } = row;
        if (!filters.has(runId)) filters.set(runId, shown.filterOfStored(actor, runId));
        return { ...showWait(row, await filters.get(runId)), runId, flowId, flowName, isTest };
      });
      return { data: approvals, nextCursor };
    },
  }),
  route({
    method: "POST",
    path: "/runs/:id/answer",
    summary: "Answer a step that waits, or skip its wait",
    role: "editor",
    body: answerWaitSchema,
    data: z.null(),
    async handle({ actor, params: { id: runId }, body: { step, passes, since, answer } }, services) {
      const { db, shown } = services;
      const { projectId } = actor;
      if (!(await db.runs.summary(projectId, runId)))
        throw new ApiError(404, "NOT_FOUND", `There is no run "${runId}".`);
      const place = placeId(step, passes);
      const [own, backOff] = [await db.waits.find(runId, place), await db.waits.find(runId, place + RETRY_PLACE)];
      const wait = backOff?.state === "open" ? backOff : (own ?? backOff);
      if (!wait || wait.kind === "flow")
        throw new ApiError(409, "CONFLICT", `The run is not waiting for an answer or a time at "${step}".`);
      if (since !== undefined && Date.parse(since) !== wait.sinceMs)
        throw new ApiError(
          409,
          "CONFLICT",
          "This has already been answered, and the step now waits for something else.",
        );
      if (wait.question) await shown.assertMayRead(actor, runId);
      await assertOpen(services, runId, wait);
      const value = wait.question ? verdictOf(wait.question, answer, emailOf(services, actor)) : answer;
      await submit(services, { ...wait, runId, projectId }, value);
      return { data: null };
    },
  }),
];
