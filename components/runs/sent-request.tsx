import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { configOf, definitionOf } from "@/lib/steps";

/** Runs store no requests, so it is filled in again from what the step saw. Secrets appear by name. */
function requestLine(step: Step, scope: Scope): string | undefined {
  try {
    const { method, url } = definitionOf(step).sends?.(configOf(step), scope, DEFAULT_SIZE_LIMITS) ?? {};
    return typeof method === "string" && typeof url === "string" ? `${method} ${url}` : undefined;
  } catch {
    // The step failed on the same template, and sent nothing.
    return undefined;
  }
}

export function SentRequest({ step, scope }: { step: Step; scope: Scope | undefined }) {
  // The error may be a fallback's, which sent something else.
  const line = scope && step.onError?.action !== "fallbacks" && requestLine(step, scope);
  return line && <p className="line-clamp-3 shrink-0 px-3.5 pt-3 font-mono text-xs break-all text-muted">{line}</p>;
}
