import { z } from "zod";
import { loadFlow } from "@/lib/engine/load-flow";
import { InvalidFlowError } from "@/lib/engine/problem";
import { ApiError } from "@/lib/sdk/api-error";
import { useSchema } from "@/lib/sdk/common";
import * as schemas from "@/lib/sdk/flows";
import { deleteQuerySchema } from "@/lib/sdk/resources";
import { checkFor } from "../publishing/check";
import { saveDraft } from "../../project/flows/edit-flow";
import { deleteFlow } from "../publishing/delete-flow";
import { requireDraft, requireFlow } from "../../project/flows/find-flow";
import { liveStateOf, presentFlow } from "../../project/flows/present-flow";
import { usersOfFlow } from "../../project/resources/used-by";
import { sampleOf, withSample } from "@/lib/flow/sample";
import { route } from "./route";

export const flowRoutes = [
  route({
    method: "GET",
    path: "/flows",
    summary: "List flows, most recently saved first",
    role: "viewer",
    query: schemas.flowListQuerySchema,
    list: true,
    data: schemas.flowSummarySchema,
    async handle({ actor, query }, { db, shown, access }) {
      const isFailing = async (flowId: string) =>
        (await db.runs.list(actor.projectId, { flowId, isTest: false, limit: 1 })).data[0]?.status === "failed";
      const keeps = query.status === "failing" ? isFailing : undefined;
      const { data, nextCursor } = await db.flows.list(actor.projectId, query, keeps);
      const flows = [];
      // In turn, so that one flow's text is held at a time.
      for (const row of data)
        flows.push({ ...(await presentFlow({ db, shown }, actor, row)), ...(await liveStateOf({ db, access }, row)) });
      return { data: flows, nextCursor };
    },
  }),
  route({
    method: "POST",
    path: "/flows",
    summary: "Create a flow",
    role: "editor",
    body: schemas.flowBodySchema,
    data: schemas.savedFlowSchema,
    async handle({ actor, body }, { db, shown, settings }) {
      const flow = loadFlow(body.flow, settings.limits);
      return {
        status: 201,
        data: { ...(await presentFlow({ db, shown }, actor, await db.flows.create(actor.projectId, flow))), flow },
      };
    },
  }),
  route({
    method: "POST",
    path: "/flows/validate",
    summary: "Check a flow without saving it",
    role: "viewer",
    body: schemas.flowBodySchema,
    data: schemas.validationSchema,
    async handle({ actor, body }, services) {
      try {
        return { data: await checkFor(services, actor, loadFlow(body.flow, services.settings.limits)) };
      } catch (error) {
        if (error instanceof InvalidFlowError) return { data: { errors: error.problems, warnings: [] } };
        throw error;
      }
    },
  }),
  route({
    method: "POST",
    path: "/flows/import",
    summary: "Convert an n8n export to a flow, without saving it",
    role: "viewer",
    body: schemas.importFlowSchema,
    data: schemas.importedFlowSchema,
    async handle({ body: { source, timeZone, trigger } }, { settings: { limits } }) {
      const { importWorkflow, ImportError } = await import("@/lib/n8n");
      try {
        return { data: importWorkflow(source, { timeZone, trigger, limits }) };
      } catch (error) {
        throw error instanceof ImportError ? new ApiError(400, "BAD_REQUEST", error.message) : error;
      }
    },
  }),
  route({
    method: "GET",
    path: "/flows/tags",
    summary: "List the tags of flows",
    role: "viewer",
    data: z.array(schemas.tagCountSchema),
    handle: async ({ actor }, { db }) => ({ data: await db.flows.tags(actor.projectId) }),
  }),
  route({
    method: "PUT",
    path: "/flows/:id/tags",
    summary: "Replace a flow's tags",
    role: "editor",
    body: schemas.setTagsSchema,
    data: schemas.flowSummarySchema,
    async handle({ actor, params: { id }, body }, { db, shown }) {
      await db.flows.setTags(actor.projectId, id, body.tags);
      return { data: await presentFlow({ db, shown }, actor, await requireFlow(db, actor.projectId, id)) };
    },
  }),
  route({
    method: "GET",
    path: "/flows/:id",
    summary: "Read a flow's draft",
    role: "viewer",
    data: schemas.savedFlowSchema,
    async handle({ actor, params }, { db, shown }) {
      const draft = await requireDraft(db, actor.projectId, params.id);
      return { data: { ...(await presentFlow({ db, shown }, actor, draft)), flow: draft.flow } };
    },
  }),
  route({
    method: "PUT",
    path: "/flows/:id",
    summary: "Save a flow's draft",
    role: "editor",
    body: schemas.saveFlowSchema,
    data: schemas.savedFlowSchema.partial({ flow: true }),
    async handle({ actor, params: { id }, body }, { db, shown, settings }) {
      const sent = loadFlow(body.flow, settings.limits);
      const flow = body.keepSample
        ? withSample(sent, sampleOf((await requireDraft(db, actor.projectId, id)).flow))
        : sent;
      const summary = await presentFlow(
        { db, shown },
        actor,
        await saveDraft(db, actor.projectId, id, flow, body.revision),
      );
      return { data: body.echo ? { ...summary, flow } : summary };
    },
  }),
  route({
    method: "DELETE",
    path: "/flows/:id",
    summary: "Delete a flow with its versions and runs",
    role: "editor",
    query: deleteQuerySchema,
    data: z.null(),
    async handle({ actor, params, query }, services) {
      await deleteFlow(services, actor.projectId, params.id, query.force);
      return { data: null };
    },
  }),
  route({
    method: "GET",
    path: "/flows/:id/used-by",
    summary: "List the flows whose failure flow this is, and the tools that run it",
    role: "viewer",
    data: z.array(useSchema),
    async handle({ actor: { projectId }, params }, { db }) {
      return { data: await usersOfFlow(db, projectId, (await requireFlow(db, projectId, params.id)).id) };
    },
  }),
];
