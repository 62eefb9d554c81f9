// Which flows can be suspended, and what that rules out.
import { cached } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import { configOf, definitionOf } from "@/lib/steps";
import { problemAt, type Problem } from "./problem";
import { enabledSteps, fallbackSteps } from "./validate";

const whySuspends = (step: Step): string | undefined =>
  [step, ...fallbackSteps(step).map((fallback) => fallback.step)]
    .map((one) => definitionOf(one).suspends?.(configOf(one)))
    .find(Boolean);

export const waitingIn = cached((flow: Flow) => {
  const steps = enabledSteps(flow).map(({ step }) => step);
  const hasWaitingSteps = steps.some(whySuspends);
  return {
    hasWaitingSteps,
    hasLinks: steps.some((step) => definitionOf(step).hasLink),
    /** A retry's back-off can be long, if only because a server asks for that. */
    maySuspend: hasWaitingSteps || steps.some(({ onError }) => onError?.retries),
  };
});

function problemsWhere(steps: Step[], limit: string): Problem[] {
  return steps.flatMap((step) => {
    const why = whySuspends(step);
    const message = `The ${step.kind} step "${step.key}" ${why}, which ${limit}`;
    return why ? problemAt(step.key, { code: "CANNOT_SUSPEND", severity: "fatal", message }) : [];
  });
}

/** A tool's run is not stored, so nothing could wake it. */
export const problemsAsTool = cached((flow: Flow) =>
  problemsWhere(
    enabledSteps(flow).map(({ step }) => step),
    "a tool cannot do. Call this flow with a Sub-flow step.",
  ),
);

/** A run with no server sits out a wait, and nothing can answer it. `running` are the outermost steps that it runs. */
export function problemsWithoutServer(flow: Flow, running: Step[]): Problem[] {
  const steps = enabledSteps(flow).flatMap(({ step, loops }) => {
    const around = [...loops, step];
    const runs = around.some((one) => running.includes(one)) && !around.some(({ pinned }) => pinned);
    return runs && !definitionOf(step).onlyWaitsForTime ? step : [];
  });
  return problemsWhere(steps, "takes a server. Run the flow on one, or pin this step's output.");
}
