import type { Failure, FailureReason } from "@/lib/flow/failure";
import type { Step } from "@/lib/flow/schema";
import { toFailure } from "@/lib/flow/step-error";
import { configOf, definitionOf, errorActionOf, outPortsOf } from "@/lib/steps";
import type { StepOutcome, StepReport } from "@/lib/steps/define-step";
import { sleep } from "./sleep";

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
export const portAfterFailure = (step: Step): string | undefined => outPortsOf(step).at(-1);

/** Runs a step, then its retries, then its fallbacks, until one works. `attempts` leaves the fallbacks out. */
export async function tryStep(
  step: Step,
  run: (config: unknown) => Promise<StepOutcome>,
  signal: AbortSignal,
  report: StepReport,
  hasPasses: () => boolean,
  skipsWaits = false,
): Promise<Tried & { attempts: number }> {
  const { retries = 0, retryDelayMs = DEFAULT_RETRY_DELAY_MS, fallbacks = [] } = step.onError ?? {};
  const attempt = (config: unknown): Promise<Tried> =>
    run(config).then(
      (outcome) => ({ outcome }),
      (thrown: unknown) => ({ error: toFailure(thrown) }),
    );
  // A preview that lacks the server has not failed in a way that the flow's error handling is meant for.
  const canRecover = (tried: Tried): tried is { error: Failure } =>
    tried.error !== undefined && tried.error.reason !== "needs-server" && !signal.aborted;

  // Within a pass, a step's input can be another on the loop's next try.
  const mayPass = ({ reason, status }: Failure) => (!LASTING.includes(reason) || hasPasses()) && isListed(step, status);
  const warn = (warning: string) => report.warnings.push(warning);

  let attempts = 1;
  let tried = await attempt(configOf(step));
  for (; attempts <= retries && canRecover(tried) && mayPass(tried.error); attempts++) {
    if (!skipsWaits)
      await sleep(
        Math.min(Math.max(retryDelayMs * 2 ** (attempts - 1), tried.error.retryAfterMs ?? 0), MAX_RETRY_DELAY_MS),
        signal,
      );
    if (signal.aborted) break;
    tried = await attempt(configOf(step));
  }
  if (!canRecover(tried) || errorActionOf(step) !== "fallbacks") return { ...tried, attempts };

  for (const [index, fallback] of fallbacks.entries()) {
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
