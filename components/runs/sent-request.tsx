import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import type { Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { sentBy } from "@/lib/steps";

export function SentRequest({ step, scope }: { step: Step; scope: Scope | undefined }) {
  // The error may be a fallback's, which sent something else.
  if (!scope || step.onError?.action === "fallbacks") return null;
  const { method, url } = sentBy(step, scope, DEFAULT_SIZE_LIMITS) ?? {};
  if (typeof method !== "string" || typeof url !== "string") return null;
  return (
    <p className="line-clamp-3 shrink-0 px-3.5 pt-3 font-mono text-xs break-all text-muted">{`${method} ${url}`}</p>
  );
}
