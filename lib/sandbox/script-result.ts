// Between the engine's jobs and results and what crosses a sandbox's wall.
import type { Failure } from "@/lib/flow/failure";
import { parseInSlices } from "@/lib/flow/json-slices";
import { JsonTextError } from "@/lib/flow/json-text";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import type { LogLine } from "@/lib/flow/record";
import { failure } from "@/lib/flow/step-error";
import type { ScriptJob, ScriptResult, Source } from "@/lib/script/job";
import { narrowNames, type Refer } from "./narrow";
import { brokenProtocol } from "./remote";
import type { GuestJob, GuestOutcome, Reads } from "./sandbox";

/** How long past its time limit a sandbox has to end a script itself, which gives a better error and saves the host. */
export const GRACE_MS = 250;

/** How long a sandbox may take over all that comes before a script's first line, such as loading a large wheel. */
export const START_TIMEOUT_MS = 120_000;

export const startTooSlow = (): Failure =>
  failure("unavailable", `The sandbox did not start the script within ${START_TIMEOUT_MS / 1000} s.`);

export const sourceKey = ({ language, value, code, parseOnly }: Source): string =>
  `${language}${parseOnly ? "?" : ""}${JSON.stringify(value)}${code}`;

export const toGuestJob = (
  job: ScriptJob,
  reads: Reads,
  { outputBytes, jsonDepth }: SizeLimits,
  refer?: Refer,
): GuestJob => ({
  source: job.source,
  namesJson: narrowNames(job, reads, refer),
  spread: job.spread,
  features: job.features,
  tools: job.grants.tools,
  limits: { ...job.limits, outputBytes, jsonDepth },
  repeat: job.repeat,
  probe: job.probe,
});

export const failedOutcome = (error: Failure, cpuTimeMs = 0): GuestOutcome => ({ error, warnings: [], cpuTimeMs });

/** The guest has checked these limits already, but only this check is out of the script's reach. */
async function readValue(valueJson: string, limits: SizeLimits): Promise<Pick<ScriptResult, "value" | "error">> {
  const mayBeTooLarge = valueJson.length * 3 > limits.outputBytes;
  if (mayBeTooLarge && new TextEncoder().encode(valueJson).length > limits.outputBytes)
    return { error: failure("size", `The output is larger than the limit of ${formatBytes(limits.outputBytes)}.`) };
  try {
    return { value: await parseInSlices(valueJson, limits, { keepsText: true }) };
  } catch (error) {
    if (error instanceof JsonTextError && error.reason === "size")
      return { error: failure("size", `The output cannot be passed on. ${error.problem}.`) };
    return { error: brokenProtocol("a value that is not JSON") };
  }
}

const toMicroseconds = (ms: number) => Math.round(ms * 1000) / 1000;

/** Whoever serves the bridge fills in the counts of requests and queries. */
export async function toScriptResult(
  { valueJson, error, warnings, cpuTimeMs, readings }: GuestOutcome,
  seen: { logs: LogLine[]; wallTimeMs: number },
  limits: SizeLimits,
): Promise<ScriptResult> {
  return {
    ...(error ? { error } : valueJson !== undefined && (await readValue(valueJson, limits))),
    ...(readings && { readings }),
    logs: seen.logs,
    warnings,
    stats: {
      cpuTimeMs: toMicroseconds(cpuTimeMs),
      wallTimeMs: toMicroseconds(Math.max(seen.wallTimeMs, cpuTimeMs)),
      fetchCount: 0,
      dbQueryCount: 0,
    },
  };
}

export const timedOut = ({ timeoutMs }: ScriptJob["limits"]): Failure =>
  failure("timeout", `The script took longer than its limit of ${timeoutMs} ms.`);
