import type { NewerResource } from "@/lib/sdk";
import type { Database, Draft, FlowRow, FrozenRow } from "../../db";
import { liveLibrary, toFrozenRow, type CodeKind } from "./library";
import { needsOf } from "./needs";

/** The saved scripts and tools that a version of this draft keeps. */
export async function freeze(db: Database, draft: Draft): Promise<FrozenRow[]> {
  const needs = await needsOf(draft.flow, liveLibrary(db, draft.projectId, draft));
  return needs.flatMap(({ entry }) => (entry ? toFrozenRow(entry) : []));
}

/** Those that have changed since the published version froze them. */
export async function waitingFor(db: Database, { projectId, publication }: FlowRow): Promise<NewerResource[]> {
  const library = liveLibrary(db, projectId);
  const waiting: NewerResource[] = [];
  for (const { kind, handle, hash } of publication?.version.frozen ?? []) {
    const now = await library[kind as CodeKind](handle);
    if (now && toFrozenRow(now).hash !== hash) waiting.push({ kind: now.kind, id: now.id, name: now.name });
  }
  return waiting;
}
