import { failureInputOf } from "@/lib/flow/failure-input";
import type { RunSummary } from "@/lib/sdk";
import type { Access } from "../project/auth/access";
import { callerCredentials } from "../project/secrets/caller-credentials";
import { isLong } from "../project/secrets/key-shapes";
import { createMask } from "../project/secrets/mask";
import type { Database, Opening } from "../db";
import { addressOf } from "../base/address";
import { logNotice } from "../base/log";
import type { Settings } from "../base/settings";
import { openingOf, summaryOf, type RunRequest } from "./run-request";

/** A failure flow's own failure starts nothing, so no chain can form. */
export const hasFailureFlow = ({ flow, source, isTest, parent }: RunRequest): boolean =>
  Boolean(flow.onFailure) && source !== "manual" && source !== "failure" && !isTest && !parent?.isAfterFailure;

/** The run of the flow's `onFailure`. It takes the place of the run that failed, so a full queue does not refuse it. */
export async function failureRunOf(
  { db, access, settings }: { db: Database; access: Access; settings: Settings },
  { flow, user, ctx = {} }: RunRequest,
  failed: RunSummary,
): Promise<Opening | undefined> {
  const flowId = flow.onFailure ?? "";
  const published = await db.versions.published(user.projectId, flowId);
  const handler = published ?? (await db.flows.draft(user.projectId, flowId));
  if (!handler) return void logNotice(`Run ${failed.id} failed, and its failure flow ${flowId} does not exist.`);
  // The message goes into another run's history, and often on to a chat.
  const mask = createMask(callerCredentials(ctx).filter(isLong));
  const request: RunRequest = {
    // Any editor can change a draft, so it gets nobody's rights, and never those of the run that failed.
    user: published ? access.runAs(published) : access.nobody(user.projectId),
    flow: handler.flow,
    flowId,
    version: published?.number ?? null,
    source: "failure",
    ctx: { input: mask.json(failureInputOf(failed, addressOf(settings))) },
    isAccepted: true,
  };
  return openingOf(request, summaryOf(request, "queued"), null);
}
