import pLimit from "p-limit";
import { InvalidFlowError } from "@/lib/engine/problem";
import { ApiError, type Publish } from "@/lib/sdk";
import type { Actor } from "../auth/actor";
import type { Database, Published } from "../db";
import { logFault } from "../log";
import { freeze } from "../project/freeze";
import { nextRunOf, type Schedules } from "../schedules/schedules";
import type { Webhooks } from "../webhooks/webhooks";
import { checkFlow } from "./check-flow";
import { staleRevision } from "./edit-flow";
import { requireDraft, requireFlow } from "./find-flow";

/** Keeps the triggers that are listening in step with what the database says is published. */
export function createPublisher(db: Database, webhooks: Webhooks, schedules: Schedules) {
  // One change at a time, so that two flows cannot both find a path free.
  const inTurn = pLimit(1);

  function deactivate(flowId: string): void {
    webhooks.remove(flowId);
    schedules.remove(flowId);
  }

  function activate(published: Published): void {
    deactivate(published.flowId);
    if (published.trigger === "webhook") webhooks.add(published);
    if (published.trigger === "schedule") schedules.add(published);
  }

  return {
    async activateAll(): Promise<void> {
      for (const published of await db.versions.allPublished()) {
        try {
          activate(published);
        } catch (error) {
          logFault(`starting the trigger of flow ${published.flowId}`, error);
        }
      }
    },

    publish: ({ projectId, userId, role, token }: Actor, flowId: string, { revision, note = "" }: Publish) =>
      inTurn(async () => {
        const draft = await requireDraft(db, projectId, flowId);
        if (revision !== undefined && revision !== draft.revision) throw staleRevision(revision, draft);
        if (typeof draft.flow.runAs === "object" && role !== "owner")
          throw new ApiError(403, "FORBIDDEN", "Only an owner can publish a flow that runs as a chosen person.");
        const { errors } = await checkFlow(db, projectId, draft.flow, draft);
        if (errors.length > 0) throw new InvalidFlowError(errors);
        const published = await db.versions.publish(draft, {
          note,
          frozen: await freeze(db, draft),
          publisherId: userId,
          publisherCap: token?.role ?? null,
          webhookPath: draft.trigger === "webhook" ? webhooks.freePathOf(draft) : null,
          nextRunAt: draft.trigger === "schedule" ? nextRunOf(draft.flow) : null,
        });
        activate(published);
        return published;
      }),

    unpublish: (projectId: string, flowId: string) =>
      inTurn(async () => {
        await requireFlow(db, projectId, flowId);
        await db.versions.unpublish(projectId, flowId);
        deactivate(flowId);
      }),
  };
}

export type Publisher = ReturnType<typeof createPublisher>;
