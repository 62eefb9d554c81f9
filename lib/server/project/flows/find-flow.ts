import { ApiError } from "@/lib/sdk";
import type { Database, Draft, FlowRow } from "../../db";

function missing(what: string): never {
  throw new ApiError(404, "NOT_FOUND", `There is no ${what}.`);
}

export const requireFlow = async (db: Database, projectId: string, id: string): Promise<FlowRow> =>
  (await db.flows.find(projectId, id)) ?? missing(`flow "${id}"`);

export const requireDraft = async (db: Database, projectId: string, id: string): Promise<Draft> =>
  (await db.flows.draft(projectId, id)) ?? missing(`flow "${id}"`);

export const requireVersion = async (db: Database, { projectId, id }: FlowRow, version: string) =>
  (/^\d{1,9}$/.test(version) && (await db.versions.find(projectId, id, Number(version)))) ||
  missing(`version ${version} of this flow`);
