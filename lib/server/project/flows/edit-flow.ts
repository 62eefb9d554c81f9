import type { Flow } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import type { Database, FlowRow } from "../../db";
import { requireFlow } from "./find-flow";

export const staleRevision = (sent: number, { revision }: FlowRow): ApiError =>
  new ApiError(409, "STALE_REVISION", `The flow is now at revision ${revision}, not ${sent}. Read it again first.`, {
    revision,
  });

export async function saveDraft(db: Database, projectId: string, id: string, flow: Flow, revision: number) {
  const saved = await db.flows.save(projectId, id, flow, revision);
  if (!saved) throw staleRevision(revision, await requireFlow(db, projectId, id));
  return saved;
}
