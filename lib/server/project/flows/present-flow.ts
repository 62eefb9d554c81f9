import { HOOKS_PREFIX, type FlowSummary, type Publication, type RunSummary, type VersionSummary } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import type { Database, FlowRow, PublicationRow, VersionRow } from "../../db";
import { waitingFor } from "../resources/freeze";

export const presentPublication = (row: PublicationRow): Publication => ({
  version: row.number,
  publishedAt: row.publishedAt.toISOString(),
  trigger: row.trigger as Publication["trigger"],
  webhookPath: row.webhookPath,
  nextRunAt: row.nextRunAt?.toISOString() ?? null,
  lastSkippedAt: row.lastSkippedAt?.toISOString() ?? null,
});

export const presentVersion = ({ number, note, createdAt }: VersionRow, flow: FlowRow): VersionSummary => ({
  version: number,
  note,
  createdAt: createdAt.toISOString(),
  isPublished: flow.publication?.number === number,
});

interface Parts {
  db: Database;
  shown: { summary(actor: Actor, run: RunSummary): Promise<RunSummary> };
}

export async function presentFlow({ db, shown }: Parts, actor: Actor, row: FlowRow): Promise<FlowSummary> {
  const { id, name, description, revision, stepCount, publication } = row;
  const latest = await db.runs.list(row.projectId, { flowId: id, limit: 1 });
  const waiting = await waitingFor(db, row);
  return {
    id,
    name,
    description,
    revision,
    trigger: row.trigger as FlowSummary["trigger"],
    stepCount,
    defaultWebhookPath: HOOKS_PREFIX + row.hookId,
    published: publication && presentPublication(publication),
    hasUnpublishedChanges: publication !== null && (publication.version.hash !== row.hash || waiting.length > 0),
    waiting,
    lastRun: latest.data[0] ? await shown.summary(actor, latest.data[0]) : null,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
