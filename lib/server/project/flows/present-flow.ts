import { flowChanges, hasChanges } from "@/lib/editor/review/changes";
import { hasLostRights, personOf } from "@/lib/flow/run-as";
import { HOOKS_PREFIX, type FlowSummary, type Publication, type RunSummary, type VersionSummary } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import type { Database, FlowRow, PublicationRow, VersionRow } from "../../db";
import { tagsOf } from "../../db/flow-store";
import type { Access } from "../auth/access";
import { fateOf } from "../resources/freeze";

export const presentPublication = (row: PublicationRow & Pick<VersionRow, "publisherId">): Publication => ({
  version: row.number,
  publishedAt: row.publishedAt.toISOString(),
  publisherId: row.publisherId,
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

/** What the editor's header says of the live version, by the same rules. */
export async function liveStateOf(
  { db, access }: { db: Database; access: Pick<Access, "member"> },
  { projectId, id, hash, publication }: FlowRow,
): Promise<Pick<FlowSummary, "isEdited" | "hasLostRights">> {
  const live = publication && (await db.versions.published(projectId, id));
  if (!live) return { isEdited: false, hasLostRights: false };
  const draft = publication.version.hash === hash ? null : await db.flows.draft(projectId, id);
  const personId = personOf(live.flow, live.publisherId);
  return {
    isEdited: draft !== null && hasChanges(flowChanges(live.flow, draft.flow)),
    hasLostRights: personId !== null && hasLostRights(live.flow, access.member(projectId, personId)?.role),
  };
}

interface Parts {
  db: Database;
  shown: { summary(actor: Actor, run: RunSummary): Promise<RunSummary> };
}

export async function presentFlow({ db, shown }: Parts, actor: Actor, row: FlowRow): Promise<FlowSummary> {
  const { id, name, description, revision, stepCount, publication } = row;
  const latest = async (isTest: boolean) =>
    (await db.runs.list(row.projectId, { flowId: id, isTest, limit: 1 })).data[0];
  const lastRun = (await latest(false)) ?? (await latest(true));
  const fates = await Promise.all((publication?.version.frozen ?? []).map((one) => fateOf(db, row.projectId, one)));
  const having = (fate: string) => fates.flatMap(({ original, ...resource }) => (original === fate ? resource : []));
  const waiting = having("changed");
  return {
    id,
    name,
    description,
    tags: tagsOf(row),
    revision,
    trigger: row.trigger as FlowSummary["trigger"],
    stepCount,
    defaultWebhookPath: HOOKS_PREFIX + row.hookId,
    published: publication && presentPublication({ ...publication, ...publication.version }),
    hasUnpublishedChanges: publication !== null && (publication.version.hash !== row.hash || waiting.length > 0),
    waiting,
    deleted: having("deleted"),
    lastRun: lastRun ? await shown.summary(actor, lastRun) : null,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
