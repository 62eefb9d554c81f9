import { stepError } from "@/lib/flow/step-error";
import { awaitAnswer } from "@/lib/steps/answer";
import { flowCall } from "@/lib/steps/flow/call";
import { performer, type Performance } from "./performer";

export function waitingOf({ world: { waiting }, caller }: Performance) {
  if (waiting) return { waiting, waiter: caller.waiter() };
  throw stepError("config", "This step needs a run that a server stores, which a tool's or a file's is not.");
}

export const waitPerformers = [
  performer(awaitAnswer, ({ forMs, question }, performance) => {
    const { waiting, waiter } = waitingOf(performance);
    return waiting.answer(waiter, forMs, question);
  }),
  performer(flowCall, (call, performance) => {
    const { waiting, waiter } = waitingOf(performance);
    return waiting.callFlow(waiter, call);
  }),
];
