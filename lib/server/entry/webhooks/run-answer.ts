import { firstReplyIn } from "@/lib/engine/first-reply";
import { isRespond } from "@/lib/engine/reply";
import { allSteps } from "@/lib/flow/graph";
import type { SizeLimits } from "@/lib/flow/limits";
import { JSON_TYPE } from "@/lib/flow/media-type";
import type { WebhookReply } from "@/lib/host";
import type { Answer, Run, RunDetail } from "@/lib/sdk";
import { hasWaitingCaller, triggerConfigOf } from "@/lib/steps/trigger";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import { SERVER_STOPPED } from "../../runs/stops";
import { toHttpReply } from "./flow-reply";
import { hasCaller } from "@/lib/sdk/runs";

/** What a caller who waits is told when no step has answered. */
export function resultOf({ id: runId, status, output }: Run, { hidesOutput }: TriggerConfig): WebhookReply {
  const asJson = { headers: {}, bodyType: "json" } as const;
  if (status === "succeeded")
    return hidesOutput
      ? { status: 200, headers: {}, bodyType: "text", body: "" }
      : { status: 200, ...asJson, body: output };
  const message = `Run ${runId} ${status === "cancelled" ? "was cancelled" : "failed"}.`;
  return { status: 500, ...asJson, body: { error: { code: "RUN_FAILED", message, runId } } };
}

/** What the caller of a webhook's run was sent. `withPasses` is asked for only when a loop may have answered. */
export async function answerOf(
  run: RunDetail,
  withPasses: () => Promise<RunDetail>,
  limits: SizeLimits,
): Promise<Answer | undefined> {
  if (!hasCaller(run.source) || run.withheld) return undefined;
  const byTrigger = { step: null, headers: { "content-type": JSON_TYPE } };
  const accepted = { status: 202, body: { data: { id: run.id } } };
  const trigger = triggerConfigOf(run.flow);
  if (!hasWaitingCaller(trigger)) return { ...byTrigger, ...accepted };
  // A server that stopped may have told the caller nothing.
  if (!run.suspendedAt && (!run.finishedAt || run.error?.message === SERVER_STOPPED.error?.message)) return undefined;
  const responds = allSteps(run.flow).filter(({ step }) => isRespond(step));
  const whole = responds.some(({ loops }) => loops.length > 0) ? await withPasses() : run;
  const first = responds.length > 0 && firstReplyIn(whole, limits);
  // A form's or a chat's visitor gets a page, and not the run's result as a webhook's caller does.
  if (!first && run.source !== "webhook") return undefined;
  if (!first && run.suspendedAt) return { ...byTrigger, ...accepted };
  const { step, reply } = first || { step: null, reply: resultOf(run, trigger) };
  const { status, headers } = toHttpReply(reply);
  return { step, status, headers: headers as Answer["headers"], body: reply.body };
}
