import { z } from "zod";
import { restored } from "@/lib/flow/restore";
import { pageQuerySchema } from "@/lib/sdk/common";
import * as schemas from "@/lib/sdk/flows";
import { saveDraft } from "../../project/flows/edit-flow";
import { requireDraft, requireFlow, requireVersion } from "../../project/flows/find-flow";
import { presentFlow, presentPublication, presentVersion } from "../../project/flows/present-flow";
import { freeze, frozenCodeOf, presentCode } from "../../project/resources/freeze";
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
      const frozen = await frozenCodeOf(db, actor.projectId, row.id, version.number);
      return { data: { ...presentVersion(version, row), flow: version.flow, frozen } };
    },
  }),
  route({
    method: "GET",
    path: "/flows/:id/saved-code",
    summary: "List the saved scripts and tools that publishing the draft would freeze",
    role: "viewer",
    data: z.array(schemas.savedCodeSchema),
    async handle({ actor, params }, { db }) {
      return { data: (await freeze(db, await requireDraft(db, actor.projectId, params.id))).map(presentCode) };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/versions/:version/publish",
    summary: "Make a version live again, with the saved scripts and tools that it froze",
    role: "editor",
    data: schemas.publicationSchema,
    async handle({ actor, params }, { publisher }) {
      return { data: presentPublication(await publisher.makeLive(actor, params.id, params.version)) };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/take-over",
    summary: "Have the live version run as the caller, without publishing the draft",
    role: "editor",
    data: schemas.publicationSchema,
    async handle({ actor, params }, { publisher }) {
      return { data: presentPublication(await publisher.takeOver(actor, params.id)) };
    },
  }),
  route({
    method: "POST",
    path: "/flows/:id/versions/:version/restore",
    summary: "Make a version the draft",
    role: "editor",
    body: schemas.revisionGuardSchema,
    data: schemas.restoredFlowSchema,
    async handle({ actor, params, body }, { db, shown }) {
      const { projectId } = actor;
      const draft = await requireDraft(db, projectId, params.id);
      const version = await requireVersion(db, draft, params.version);
      const flow = restored(version.flow, draft.flow);
      const saved = await saveDraft(db, projectId, draft.id, flow, body.revision ?? draft.revision);
      const frozen = await frozenCodeOf(db, projectId, draft.id, version.number);
      const notRestored = frozen.flatMap(({ content, ...one }) => (one.original === "same" ? [] : one));
      return { data: { ...(await presentFlow({ db, shown }, actor, saved)), flow, notRestored } };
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
