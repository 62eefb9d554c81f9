import { useQuery } from "@tanstack/react-query";
import { allFlowsQuery } from "@/components/resources/all-flows";
import type { Step } from "@/lib/flow/schema";
import { summaryOf } from "@/lib/steps";

function CallSummary({ step }: { step: Step }) {
  const { data: flows } = useQuery(allFlowsQuery);
  return summaryOf(step, flows?.find(({ id }) => id === step.config.flowId)?.name);
}

/** A card's line about its step. Only one that calls a flow asks for the flows' names. */
export const StepSummary = ({ step }: { step: Step }) =>
  step.config.flowId ? <CallSummary step={step} /> : summaryOf(step);
