import { InvalidFlowError } from "@/lib/engine/problem";
import { ApiError, type Publish } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import type { Database } from "../../db";
import { freeze } from "../../project/resources/freeze";
import { nextRunOf } from "../schedules/schedules";
import type { Webhooks } from "../webhooks/webhooks";
import { checkFlow } from "../../project/flows/check-flow";
import { staleRevision } from "../../project/flows/edit-flow";
import { requireDraft, requireFlow } from "../../project/flows/find-flow";
import { PUBLISHED } from "./triggers";

export function createPublisher(db: Database, webhooks: Webhooks) {
  // One change at a time, so that two flows cannot both find a path free.
  const inTurn = <Result>(work: () => Promise<Result>) => db.exclusively(PUBLISHED, work);

  return {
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
        await db.changes.announce(PUBLISHED, flowId);
        return published;
      }),

    unpublish: (projectId: string, flowId: string) =>
      inTurn(async () => {
        await requireFlow(db, projectId, flowId);
        await db.versions.unpublish(projectId, flowId);
        await db.changes.announce(PUBLISHED, flowId);
      }),
  };
}

export type Publisher = ReturnType<typeof createPublisher>;
