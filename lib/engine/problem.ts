import type { ConfigProblem } from "@/lib/steps/define-step";

/** A fault in a flow. Its message names the step and field. */
export interface Problem extends ConfigProblem {
  /** The step's key, or `null` for the flow as a whole. */
  step: string | null;
}

export function problemAt(step: string | null, { message, ...problem }: ConfigProblem): Problem {
  const place = [
    step !== null && `Step "${step}"`,
    problem.field && `${step === null ? "Field" : "field"} "${problem.field}"`,
  ]
    .filter(Boolean)
    .join(", ");
  return { ...problem, step, message: place ? `${place}: ${message}` : message };
}

const MAX_NAMED = 5;

/** The flow cannot be loaded or run as it is. */
export class InvalidFlowError extends Error {
  constructor(readonly problems: Problem[]) {
    const named = problems.slice(0, MAX_NAMED).map(({ message }) => (/[.?]$/.test(message) ? message : `${message}.`));
    super(
      [
        ...named,
        ...(problems.length > MAX_NAMED ? [`There are ${problems.length - MAX_NAMED} more problems.`] : []),
      ].join(" "),
    );
  }
}
