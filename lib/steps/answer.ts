// What the Callback and Approval steps share: they wait for an answer at their link, or for their time to run out.
import { z } from "zod";
import { defineAction } from "@/lib/actions/define-action";
import { formFieldSchema } from "@/lib/flow/form";
import { edgesBy, findStep } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";
import { DAY_MS } from "@/lib/flow/waiting";
import type { StepContext, StepOutcome } from "./define-step";
import { describeDuration, durationSchema } from "./duration";
import { field } from "./field";

export const TIMEOUT_PORT = "timeout";

export const timeoutField = field(durationSchema.default(7 * DAY_MS), {
  label: "Give up after",
  control: "template-duration",
  help: "The run then leaves by the timeout port. With no edge there, the step fails.",
});

export const questionSchema = z.object({
  title: z.string(),
  message: z.string(),
  fields: z.array(formFieldSchema),
  approvers: z.enum(["anyone", "members"]),
});
export type Question = z.infer<typeof questionSchema>;

export type Answered = { answer: Json } | { expiredAt: string };

/** With no `question` it is a callback. */
export const awaitAnswer = defineAction<Answered>()({
  name: "answer.await",
  input: z.object({ forMs: z.number(), question: questionSchema.optional() }),
  touches: () => [],
  // The stored wait is its own journal.
  changes: () => false,
  deed: ({ question }) => `waits for ${question ? "an approval" : "a callback"}`,
});

/** Silence must not pass for success. */
export function timedOut({ flow, step }: StepContext<unknown>, forMs: number, output: Json): StepOutcome {
  const edges = edgesBy(findStep(flow, step.key)?.graph ?? flow, "from").get(step.key);
  if (edges?.some(({ port }) => port === TIMEOUT_PORT)) return { output, port: TIMEOUT_PORT };
  throw stepError(
    "timeout",
    `No answer came within ${describeDuration(forMs)}. To go on without one, connect the timeout port.`,
  );
}
