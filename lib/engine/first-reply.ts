import type { SizeLimits } from "@/lib/flow/limits";
import type { StepRecords } from "@/lib/flow/record";
import type { Flow, InputCtx } from "@/lib/flow/schema";
import { ALREADY_ANSWERED } from "@/lib/steps/respond";
import { replyOf } from "./reply";
import { everySeen } from "./seen";

/** Only the first Respond step to run is heard. */
export function firstReplyIn(
  { flow, ctx, steps }: { flow: Flow; ctx: InputCtx; steps: StepRecords },
  limits: SizeLimits,
) {
  for (const { step, record, scope } of everySeen(flow, ctx, steps)) {
    const reply = !record.warnings.includes(ALREADY_ANSWERED) && replyOf(step, record, scope, limits);
    if (reply) return { step: step.key, reply };
  }
  return undefined;
}
