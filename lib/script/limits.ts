import type { ScriptLimits } from "@/lib/flow/record";
import type { Runtime } from "./job";
import { MACHINE_MEMORY_MB, RUNTIME_DEFINITIONS } from "./runtimes";
import type { Style } from "./styles/define-style";

export interface AskedLimits {
  timeoutMs?: number;
  memoryMb?: number;
  /** The run's own default for its steps. */
  stepTimeoutMs?: number;
  scriptQuotaMs: number;
}

/** The limits that a script really gets, after defaults and clamps. */
export function resolveLimits(style: Style, runtime: Runtime, asked: AskedLimits): ScriptLimits {
  const { defaultMs, defaultMsOn, capMs, minMs = 1, runTimeoutMinMs, obeysQuota } = style.time;
  const fromRun =
    runTimeoutMinMs === undefined || asked.stepTimeoutMs === undefined
      ? undefined
      : Math.max(asked.stepTimeoutMs, runTimeoutMinMs);
  const timeoutMs = asked.timeoutMs ?? fromRun ?? defaultMsOn?.[runtime] ?? defaultMs;
  const memory = RUNTIME_DEFINITIONS[runtime].isMachine ? MACHINE_MEMORY_MB : style.memoryMb;
  return {
    timeoutMs: Math.min(Math.max(timeoutMs, minMs), capMs, obeysQuota ? asked.scriptQuotaMs : Infinity),
    memoryMb: Math.min(asked.memoryMb ?? memory.default, memory.cap),
  };
}
