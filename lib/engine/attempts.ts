import type { Failure, FailureReason } from "@/lib/flow/failure";
import type { Step } from "@/lib/flow/schema";
import { toFailure } from "@/lib/flow/step-error";
import { Suspended } from "@/lib/flow/waiting";
import { configOf, definitionOf, errorActionOf, outPortsOf } from "@/lib/steps";
import type { StepOutcome, StepReport } from "@/lib/steps/define-step";

export const DEFAULT_RETRY_DELAY_MS = 200;
export const MAX_RETRY_DELAY_MS = 600_000;

/** These come of the step's settings and its input, which are the same on every try. */
const LASTING: readonly FailureReason[] = ["config", "syntax", "template"];

function isListed({ onError }: Step, status: number | undefined): boolean {
  if (status === undefined || !onError?.retryOn) return true;
  return onError.retryOn.some((one) => one === status || one === `${Math.floor(status / 100)}xx`);
}

export type Tried = { outcome: StepOutcome; error?: undefined } | { outcome?: undefined; error: Failure };

/** The port for an output that the step did not produce itself. For a condition that is `false`. */
export const portAfterFailure = (step: Step): string | undefined =>
  definitionOf(step).failurePort ?? outPortsOf(step).at(-1);

/** How far a step is, once it has failed: before its next attempt, or before one of its fallbacks. */
export type Progress = {
  attempts: number; /** The attempts before the last one that made headway. */
  past?: number;
  error: Failure;
  fallback?: number;
  isResting?: boolean;
};

export interface Pacing {
  /** Where the step was before its run started again. */
  earlier?: Progress;
  /** Whether the step has made headway since this was last asked. */
  hasAdvanced(): boolean;
  backOff(progress: Progress, delayMs: number): Promise<void>;
  beforeTry(progress: Progress): Promise<void>;
}

/** Runs a step, then its retries, then its fallbacks, until one works. `attempts` leaves the fallbacks out. Throws `Suspended`. */
export async function tryStep(
  step: Step,
  run: (config: unknown) => Promise<StepOutcome>,
  signal: AbortSignal,
  report: StepReport,
  hasPasses: () => boolean,
  { earlier, hasAdvanced, backOff, beforeTry }: Pacing,
): Promise<Tried & { attempts: number }> {
  const { retries = 0, retryDelayMs = DEFAULT_RETRY_DELAY_MS, fallbacks = [] } = step.onError ?? {};
  const attempt = (config: unknown): Promise<Tried> =>
    run(config).then(
      (outcome) => ({ outcome }),
      (thrown: unknown) => (thrown instanceof Suspended ? Promise.reject(thrown) : { error: toFailure(thrown) }),
    );
  // A preview that lacks the server has not failed in a way that the flow's error handling is meant for.
  const canRecover = (tried: Tried): tried is { error: Failure } =>
    tried.error !== undefined && tried.error.reason !== "needs-server" && !signal.aborted;

  // Within a pass, a step's input can be another on the loop's next try.
  const mayPass = ({ reason, status }: Failure) => (!LASTING.includes(reason) || hasPasses()) && isListed(step, status);
  const warn = (warning: string) => report.warnings.push(warning);

  let attempts = earlier?.attempts ?? 1;
  let tried: Tried = earlier ? { error: earlier.error } : await attempt(configOf(step));
  let past = earlier?.past ?? 0;
  hasAdvanced();
  for (; earlier?.fallback === undefined && attempts - past <= retries && canRecover(tried); attempts++) {
    const { error } = tried;
    const isResumed = attempts === earlier?.attempts;
    if (!isResumed && !mayPass(error)) break;
    const delayMs = Math.min(
      Math.max(retryDelayMs * 2 ** (attempts - past - 1), error.retryAfterMs ?? 0),
      MAX_RETRY_DELAY_MS,
    );
    if (!isResumed || earlier?.isResting) await backOff({ attempts, past, error }, delayMs);
    if (signal.aborted) break;
    await beforeTry({ attempts, past, error });
    tried = await attempt(configOf(step));
    if (hasAdvanced()) past = attempts;
  }
  if (!canRecover(tried) || errorActionOf(step) !== "fallbacks") return { ...tried, attempts };

  for (const [index, fallback] of fallbacks.entries()) {
    if (index < (earlier?.fallback ?? 0)) continue;
    await beforeTry({ attempts, error: tried.error, fallback: index });
    const next: Tried =
      "value" in fallback
        ? { outcome: { output: fallback.value, port: portAfterFailure(step) } }
        : await attempt(definitionOf(step).config.parse({ ...step.config, ...fallback.config }));
    if (next.outcome) warn(`The step failed, and fallback ${index + 1} was used. ${tried.error.message}`);
    if (!canRecover(next)) return { ...next, attempts };
    warn(`Fallback ${index + 1} failed too. ${next.error.message}`);
  }
  return { ...tried, attempts };
}
