import { PhoneIncoming } from "lucide";
import { z } from "zod";
import { OUT_PORT } from "@/lib/flow/graph";
import { awaitAnswer, timedOut, TIMEOUT_PORT, timeoutField } from "../answer";
import { defineStep } from "../define-step";
import { describeDuration, durationProblems, fillDuration } from "../duration";

export const callback = defineStep({
  kind: "callback",
  label: "Callback",
  description: "Wait until another service posts to this step's link",
  icon: { shape: PhoneIncoming, tone: "info" },
  group: "Wait",
  keywords: ["resume", "wait for webhook", "async job", "continue"],
  config: z.object({ timeoutMs: timeoutField }),
  ports: () => [OUT_PORT, TIMEOUT_PORT],
  failurePort: OUT_PORT,
  reach: () => [],
  summary: ({ timeoutMs }) => `For up to ${describeDuration(timeoutMs)}`,
  check: ({ timeoutMs }) => durationProblems(timeoutMs, "timeoutMs"),
  suspends: () => "waits for a callback",
  hasLink: true,
  async run(context) {
    const forMs = fillDuration(context.config.timeoutMs, context.scope);
    const ended = await context.call(awaitAnswer, { forMs });
    return "answer" in ended ? { output: ended.answer } : timedOut(context, forMs, null);
  },
});
