import { firstReplyIn } from "@/lib/engine/first-reply";
import { isRespond } from "@/lib/engine/reply";
import { allSteps } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import type { SizeLimits } from "@/lib/flow/limits";
import { JSON_TYPE } from "@/lib/flow/media-type";
import type { Answer, Run, RunDetail } from "@/lib/sdk";
import { hasWaitingCaller, triggerConfigOf } from "@/lib/steps/trigger";
import { SERVER_STOPPED } from "../../runs/stops";
import { toHttpReply } from "./flow-reply";
import { hasCaller } from "@/lib/sdk/runs";

/** What a caller who waits is told when no step has answered. */
export function resultOf({ id: runId, status, output }: Run): { status: number; body: Json } {
  if (status === "succeeded") return { status: 200, body: output };
  const message = `Run ${runId} ${status === "cancelled" ? "was cancelled" : "failed"}.`;
  return { status: 500, body: { error: { code: "RUN_FAILED", message, runId } } };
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
  if (!hasWaitingCaller(triggerConfigOf(run.flow))) return { ...byTrigger, ...accepted };
  // A server that stopped may have told the caller nothing.
  if (!run.suspendedAt && (!run.finishedAt || run.error?.message === SERVER_STOPPED.error?.message)) return undefined;
  const responds = allSteps(run.flow).filter(({ step }) => isRespond(step));
  const whole = responds.some(({ loops }) => loops.length > 0) ? await withPasses() : run;
  const first = responds.length > 0 && firstReplyIn(whole, limits);
  // A form's or a chat's visitor gets a page, and not the run's result as a webhook's caller does.
  if (!first)
    return run.source !== "webhook" ? undefined : { ...byTrigger, ...(run.suspendedAt ? accepted : resultOf(run)) };
  const { status, headers } = toHttpReply(first.reply);
  return { step: first.step, status, headers: headers as Answer["headers"], body: first.reply.body };
}
