import { findStep } from "@/lib/flow/graph";
import { ApiError } from "@/lib/sdk";
import { approval, approvalConfig } from "@/lib/steps/approval";
import { isTemplate } from "@/lib/steps/duration";
import { runOfSecret } from "../../runs/waits/link-secrets";
import { percentDecode } from "../webhooks/form-fields";
import type { Services } from "../services";
import { assertOpen, expired, type Target } from "./answering";

export const notYet = () =>
  new ApiError(503, "UNAVAILABLE", "The run has not reached this step yet. Try again in a moment.");

/** The run has yet to reach the step, so all that is known of it is in the flow. */
async function earlyTarget({ db }: Services, run: Pick<Target, "runId" | "projectId">, place: string): Promise<Target> {
  const { flow } = (await db.runs.find(run.projectId, run.runId, false)) ?? {};
  const step = flow && findStep(flow, place.split(".")[0] as string)?.step;
  if (!step) throw expired();
  const target = { ...run, place, turn: null };
  if (step.kind !== approval.kind) return { ...target, kind: "callback", question: undefined };
  const question = approvalConfig.parse(step.config);
  if (question.fields.some(({ options = [] }) => [options].flat().some(isTemplate))) throw notYet();
  return { ...target, kind: "approval", question };
}

/** What the link at this path answers. Throws if it is made up, used or expired. */
export async function findTarget(services: Services, path: string): Promise<Target> {
  const { db, settings } = services;
  const [, written = "", secret = ""] = /^\/links\/([^/]+)\/(\w+)\/?$/.exec(path) ?? [];
  const place = percentDecode(written, "The link");
  const namedId = runOfSecret(settings, place, secret);
  if (!namedId)
    throw new ApiError(404, "NOT_FOUND", "This is not one of this server's links. Check that all of it was copied.");
  const going = await db.waits.runOfLink(namedId);
  const runId = going?.runId ?? namedId;
  const wait = await db.waits.find(runId, place);
  if (wait) await assertOpen(services, runId, wait);
  if (!going) throw expired();
  return wait ? { ...going, ...wait } : earlyTarget(services, going, place);
}
