import { ApiError, type RunSummary } from "@/lib/sdk";
import type { Database } from "../db";
import { KEY_LOST } from "./stops";

export const LOST_CREDENTIALS =
  "This run holds credentials that were encrypted with a secret key that is lost, so it cannot be repeated. Send its request again.";

/** A run that was stopped for this reason has been stored again, with `***` as plain text. */
export const hasLostCredentials = async (db: Database, projectId: string, { id, error }: RunSummary) =>
  error?.message === KEY_LOST.error?.message || db.runs.isKeyLost(projectId, id);

export async function assertRepeatable(db: Database, projectId: string, run: RunSummary): Promise<void> {
  if (await hasLostCredentials(db, projectId, run)) throw new ApiError(409, "CONFLICT", LOST_CREDENTIALS);
}
