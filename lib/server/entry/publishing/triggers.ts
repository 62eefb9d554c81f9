import pLimit from "p-limit";
import { isPageType } from "@/lib/sdk";
import type { Database, Published } from "../../db";
import { logFault } from "../../base/log";
import type { Schedules } from "../schedules/schedules";
import type { Webhooks } from "../webhooks/webhooks";

/** The topic of `changes` whose key is a flow that was published or unpublished. */
export const PUBLISHED = "published";

/** The same version can go live again with another publisher. */
const stampOf = ({ number, publisherId, publisherCap, publishedAt }: Published) =>
  [number, publisherId, publisherCap, publishedAt.getTime()].join();

/** Keeps the triggers that are listening in this process in step with what the database says is published. */
export async function startTriggers(db: Database, webhooks: Webhooks, schedules: Schedules): Promise<void> {
  const versions = new Map<string, string>();
  // One at a time, so that an older reading never follows a newer one.
  const inTurn = pLimit(1);

  function deactivate(flowId: string): void {
    webhooks.remove(flowId);
    schedules.remove(flowId);
    versions.delete(flowId);
  }

  function activate(published: Published): void {
    deactivate(published.flowId);
    versions.set(published.flowId, stampOf(published));
    try {
      if (published.trigger === "webhook" || isPageType(published.trigger)) webhooks.add(published);
      if (published.trigger === "schedule") schedules.add(published);
    } catch (error) {
      logFault(`starting the trigger of flow ${published.flowId}`, error);
    }
  }

  const refresh = (flowId?: string) =>
    inTurn(async () => {
      const gone = new Set(flowId === undefined ? versions.keys() : [flowId]);
      for (const published of await db.versions.allPublished(flowId)) {
        gone.delete(published.flowId);
        if (versions.get(published.flowId) !== stampOf(published)) activate(published);
      }
      gone.forEach(deactivate);
    });

  db.changes.on(PUBLISHED, refresh);
  await refresh();
}
