import type { FrozenCode, SavedCode } from "@/lib/sdk";
import type { Database, Draft, FrozenRow } from "../../db";
import { parseStored } from "../../db/stored-json";
import { liveLibrary, toFrozenRow, type CodeKind } from "./library";
import { needsOf } from "./needs";

/** The saved scripts and tools that a version of this draft keeps. */
export async function freeze(db: Database, draft: Draft): Promise<FrozenRow[]> {
  const needs = await needsOf(draft.flow, liveLibrary(db, draft.projectId, draft));
  return needs.flatMap(({ entry }) => (entry ? toFrozenRow(entry) : []));
}

export const presentCode = ({ kind, id, name, text }: FrozenRow): SavedCode => ({
  kind: kind as CodeKind,
  id,
  name,
  content: parseStored(text),
});

/** What has become of the original of something frozen. It goes by the name that it has now. */
export async function fateOf(
  db: Database,
  projectId: string,
  { kind, handle, hash, ...frozen }: Omit<FrozenRow, "text">,
): Promise<Omit<FrozenCode, "content">> {
  const now = await liveLibrary(db, projectId)[kind as CodeKind](handle);
  const { id, name } = now ?? frozen;
  const original = !now ? "deleted" : toFrozenRow(now).hash === hash ? "same" : "changed";
  return { kind: kind as CodeKind, id, name, original };
}

export async function frozenCodeOf(
  db: Database,
  projectId: string,
  flowId: string,
  version: number,
): Promise<FrozenCode[]> {
  const rows = await db.versions.frozen(flowId, version);
  return Promise.all(rows.map(async (row) => ({ ...presentCode(row), ...(await fateOf(db, projectId, row)) })));
}
