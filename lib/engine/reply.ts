import type { SizeLimits } from "@/lib/flow/limits";
import type { StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { WebhookReply } from "@/lib/host";
import { configOf, sentBy } from "@/lib/steps";
import { respond } from "@/lib/steps/respond";
import { fallbackSteps } from "./validate";

export const isRespond = ({ kind }: Step): boolean => kind === respond.kind;

/** The answer that a Respond step gave, rebuilt from what it saw, so that no run stores a body twice. */
export function replyOf(step: Step, record: StepRecord, scope: Scope, limits: SizeLimits): WebhookReply | undefined {
  if (!isRespond(step) || step.disabled || record.status !== "succeeded" || record.source) return undefined;
  for (const tried of [step, ...fallbackSteps(step).map((fallback) => fallback.step)]) {
    const sent = sentBy(tried, scope, limits);
    const status = Number(sent?.status);
    const { bodyType } = configOf(tried) as Pick<WebhookReply, "bodyType">;
    if (status >= 200 && status <= 599)
      return { ...(sent as Pick<WebhookReply, "headers" | "body">), status, bodyType };
  }
  return undefined;
}
