import { hostsOf, namesOf, type Target } from "@/lib/actions/targets";
import type { Json, JsonObject } from "@/lib/flow/json";
import { commonNames, type Scope } from "@/lib/flow/scope";
import { StepError } from "@/lib/flow/step-error";
import { reread } from "@/lib/flow/text";
import {
  MAX_LOG_LINES,
  type Features,
  type Grants,
  type ScriptJob,
  type ScriptResult,
  type Source,
} from "@/lib/script/job";
import { resolveLimits } from "@/lib/script/limits";
import { STYLES } from "@/lib/script/styles";
import type { StepContext } from "./define-step";

type Context = Pick<StepContext<unknown>, "place" | "host" | "signal" | "report" | "withBridge">;
export type ScriptContext = Omit<Context, "host"> & { host: Pick<Context["host"], "runScript"> };

const SLEEPS = /\b(sleep|setTimeout)\s*\(/;
const USE_WAIT = "Sleeping counts too: to pause for longer, use a Wait step.";

/** The one path by which any step runs user code. It adds the script's log and stats to the step's, and throws its failure. */
export async function runScript(
  { place, host, signal, report, withBridge }: ScriptContext,
  job: Omit<ScriptJob, "stepKey" | "grants">,
  reach: Target[] = [],
): Promise<ScriptResult> {
  const source = { ...job.source, code: reread(job.source.code) };
  const grants: Grants = {
    network: job.features.network ? hostsOf(reach) : "off",
    collections: namesOf(reach, "collection"),
    tools: namesOf(reach, "tool"),
  };
  const whole = { ...job, source, grants, stepKey: place.key, passes: place.passes };
  const script = { timeoutMs: job.limits.timeoutMs, features: job.features };
  const result = await withBridge({ reach, script }, (bridge, repeat) =>
    host.runScript(repeat ? { ...whole, repeat } : whole, signal, bridge),
  );
  report.logs = [...report.logs, ...result.logs].slice(-MAX_LOG_LINES);
  report.warnings.push(...result.warnings.filter((warning) => !report.warnings.includes(warning)));
  for (const name of ["cpuTimeMs", "wallTimeMs", "fetchCount", "dbQueryCount"] as const)
    report.stats[name] += result.stats[name];
  if (result.error?.reason === "timeout" && SLEEPS.test(source.code))
    throw new StepError({ ...result.error, message: `${result.error.message} ${USE_WAIT}` });
  if (result.error) throw new StepError(result.error);
  return result;
}

/** Runs a small script with no capabilities, under the `transform` style's limits. */
export async function evaluate(
  context: Context,
  source: Source,
  names: JsonObject,
  features: Features = {},
): Promise<Json> {
  const { value = null } = await runScript(context, {
    source,
    runtime: "quickjs",
    names,
    features,
    limits: resolveLimits(STYLES.transform, "quickjs", { scriptQuotaMs: context.host.project.scriptQuotaMs }),
  });
  return value;
}

/** Whether a JavaScript expression over the names of `scope` is truthy. */
export async function holds(context: Context, expression: string, scope: Scope): Promise<boolean> {
  return Boolean(
    await evaluate(
      context,
      { language: "javascript", code: expression, value: { expression: true } },
      commonNames(scope),
    ),
  );
}
