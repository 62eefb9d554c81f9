import { useQuery } from "@tanstack/react-query";
import { infoQuery } from "@/components/account/api";
import { DEFAULT_SCRIPT_QUOTA_MS } from "@/lib/host";
import { resolveLimits } from "@/lib/script/limits";
import { defaultRuntime } from "@/lib/script/runtimes";
import { STYLES } from "@/lib/script/styles";
import type { ScriptSettings } from "@/lib/sdk";
import { SCRIPT_TIMEOUT_MS } from "@/lib/sdk/scripts";

/** Gives the limits that a script really gets. */
export function useScriptLimits() {
  const scriptQuotaMs = useQuery(infoQuery).data?.scriptQuotaMs ?? DEFAULT_SCRIPT_QUOTA_MS;
  return ({ style, language, max_cpu_ms, max_memory_mb: memoryMb }: ScriptSettings) => {
    const most = resolveLimits(STYLES[style], defaultRuntime(language), {
      timeoutMs: Infinity,
      memoryMb,
      scriptQuotaMs,
    });
    return {
      /** In a step that asks for all that it can get. */
      longestMs: most.timeoutMs,
      /** In its test, and as a tool. */
      aloneMs: Math.min(most.timeoutMs, SCRIPT_TIMEOUT_MS),
      cpuMs: Math.min(max_cpu_ms, most.timeoutMs),
      memoryMb: most.memoryMb,
      isByQuota: most.timeoutMs < STYLES[style].time.capMs,
    };
  };
}
