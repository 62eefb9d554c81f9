import { z } from "zod";
import { pageQuerySchema } from "@/lib/sdk/common";
import * as schemas from "@/lib/sdk/flows";
import { saveDraft } from "../../project/flows/edit-flow";
import { requireDraft, requireFlow, requireVersion } from "../../project/flows/find-flow";
import { presentFlow, presentPublication, presentVersion } from "../../project/flows/present-flow";
import { route } from "./route";

export const publishRoutes = [
  route({
    method: "POST",
    path: "/flows/:id/publish",
    summary: "Run the draft's tests, and publish it as a new version",
    role: "editor",
    body: schemas.publishSchema,
    data: schemas.publicationSchema,
    async handle({ actor, params: { id }, body }, { publisher }) {
      return { data: presentPublication(await publisher.publish(actor, id, body)) };
    },
  }),
  route({
    method: "DELETE",
    path: "/flows/:id/publish",
    summary: "Stop a flow's trigger",
    role: "editor",
    data: z.null(),
    async handle({ actor, params }, { publisher }) {
      await publisher.unpublish(actor.projectId, params.id);
      return { data: null };
    },
  }),
  route({
    method: "GET",
    path: "/flows/:id/versions",
    summary: "List a flow's versions, newest first",
    role: "viewer",
    query: pageQuerySchema,
    list: true,
    data: schemas.versionSummarySchema,
    async handle({ actor: { projectId }, params: { id }, query }, { db }) {
      const row = await requireFlow(db, projectId, id);
      const { data, nextCursor } = await db.versions.list(projectId, id, query);
      return { data: data.map((version) => presentVersion(version, row)), nextCursor };
    },
  }),
  route({
    method: "GET",
    path: "/flows/:id/versions/:version",
    summary: "Read a version",
    role: "viewer",
    data: schemas.versionSchema,
    async handle({ actor, params }, { db }) {
      const row = await requireFlow(db, actor.projectId, params.id);
      const version = await requireVersion(db, row, params.version);
      return { data: { ...presentVersion(version, row), flow: version.flow } };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/versions/:version/restore",
    summary: "Make a version the draft",
    role: "editor",
    body: schemas.revisionGuardSchema,
    data: schemas.savedFlowSchema,
    async handle({ actor, params, body }, { db, shown }) {
      const row = await requireFlow(db, actor.projectId, params.id);
      const { flow } = await requireVersion(db, row, params.version);
      const saved = await saveDraft(db, actor.projectId, row.id, flow, body.revision ?? row.revision);
      return { data: { ...(await presentFlow({ db, shown }, actor, saved)), flow } };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/capture",
    summary: "Wait for the next call to the draft's webhook, as events",
    role: "editor",
    async handle({ actor, params }, { db, webhooks }) {
      const draft = await requireDraft(db, actor.projectId, params.id);
      return { events: (signal) => webhooks.capture(draft, signal) };
    },
  }),
];
