import { failure } from "@/lib/flow/step-error";
import type { RunSummary } from "@/lib/sdk";

/** Why a run ends before its steps do. */
export type Stop = Pick<RunSummary, "status" | "error">;

const failed = (message: string): Stop => ({
  status: "failed",
  error: { ...failure("unavailable", message), step: "" },
});

/** A run that brings its process down would otherwise do so for ever. */
export const MAX_CRASHES = 10;

export const CANCELLED: Stop = { status: "cancelled", error: null };
/** It has not ended: whoever takes it up goes on with it. */
export const HANDED_BACK: Stop = { status: "queued", error: null };
export const SERVER_STOPPED = failed("The server stopped before this run finished.");
export const SERVER_FAULT = failed("The server failed during this run. Its log says why.");
export const KEY_LOST = failed(
  "This run holds credentials that were encrypted with a secret key that is lost, so it cannot go on. Send its request again.",
);
export const CRASHED_TOO_OFTEN = failed(`The server died ${MAX_CRASHES} times during this run, which was given up.`);
