// Apart from the schema in failure.ts, so that guest bundles can use it without carrying zod.
import type { Failure, FailureReason } from "./failure";

type Details = Partial<Omit<Failure, "code" | "reason" | "message">>;

export const failure = (reason: FailureReason, message: string, details?: Details): Failure => ({
  code: reason === "timeout" ? "TIMEOUT" : "RUNTIME_ERROR",
  reason,
  message,
  stack: "",
  ...details,
});

/** Thrown to fail a step. The engine turns it back into its `failure`. */
export class StepError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export const stepError = (reason: FailureReason, message: string, details?: Details): StepError =>
  new StepError(failure(reason, message, details));

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

/** Any other throw keeps only its message: its stack would show the server's paths. */
export const toFailure = (thrown: unknown): Failure =>
  thrown instanceof StepError ? thrown.failure : failure("exception", messageOf(thrown));
