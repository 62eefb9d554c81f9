import type { SavedScript } from "@/lib/host";
import { jsonToText } from "@/lib/flow/json-text";
import { assertFits } from "@/lib/flow/json-size";
import { stepError } from "@/lib/flow/step-error";
import { fillObject, fillValue } from "@/lib/flow/template";
import type { ContainerOptions, ScriptJob } from "@/lib/script/job";
import { resolveLimits } from "@/lib/script/limits";
import { RUNTIME_DEFINITIONS, runtimeConflict } from "@/lib/script/runtimes";
import { sentFor, STYLES, styleConflict } from "@/lib/script/styles";
import type { StyleContext } from "@/lib/script/styles/define-style";
import type { StepContext } from "../define-step";
import { oversizedCodeMessage } from "./check";
import { codeConfig, refusedEnvMessage, runtimeOf, type CodeConfig } from "./config";

type Context = StepContext<CodeConfig>;

// A caller supplies data, never code or a sandbox to run in.
const NOT_FROM_INPUT = { ownVariablesOnly: true };

/** A step's config, with all that a saved script brings in place of its own. */
export const withSavedScript = (config: CodeConfig, saved: SavedScript): CodeConfig & { cpuMs: number } => ({
  ...config,
  code: saved.code,
  language: saved.language,
  style: codeConfig.shape.style.parse(saved.style),
  memoryMb: saved.max_memory_mb,
  cpuMs: saved.max_cpu_ms,
  networkAccess: saved.allowed_hosts.length > 0 ? { allowedHostnames: saved.allowed_hosts } : "off",
  collections: config.collections ?? saved.collections,
  tools: [...new Set([...(saved.tools ?? []), ...config.tools])],
});

/** The config with its source in `code`, wherever that comes from. */
export async function withSource({ config, scope, host }: Context): Promise<CodeConfig & { cpuMs?: number }> {
  if (config.scriptId != null) return withSavedScript(config, await host.project.savedScript(config.scriptId));
  if (config.codeFrom == null) return config;
  const template = config.codeFrom.trim();
  const code = fillValue(template.includes("{{") ? template : `{{${template}}}`, scope, NOT_FROM_INPUT);
  if (typeof code === "string") return { ...config, code };
  throw stepError("config", `${template} must give the source as text, and gives ${jsonToText(code).slice(0, 100)}.`);
}

function containerOptions({ config, scope }: Context): ContainerOptions {
  const { packageJson, requirements, persistSandbox, reuseSandboxId, inference } = config;
  return {
    packageJson,
    requirements: Array.isArray(requirements) ? requirements.join("\n") : requirements,
    persist: persistSandbox,
    reuseId: jsonToText(fillValue(reuseSandboxId ?? "", scope, NOT_FROM_INPUT) ?? "").trim() || undefined,
    inference,
  };
}

/** What a job's names hold that has to be filled in or waited for. */
type Fetched = Pick<StyleContext, "extraInput" | "env" | "connections">;

export const NOTHING_FETCHED: Fetched = { extraInput: {}, env: {}, connections: [] };

export function jobFrom(
  {
    scope,
    flow,
    info,
    step,
    host,
    stepTimeoutMs,
  }: Pick<Context, "scope" | "flow" | "info" | "step" | "host" | "stepTimeoutMs">,
  config: CodeConfig & { cpuMs?: number },
  { extraInput, env, connections }: Fetched,
): Omit<ScriptJob, "stepKey" | "grants"> {
  const { language, code, networkAccess, cpuMs, timeoutMs, memoryMb, each, timeZone } = config;
  const style = STYLES[config.style];
  const runtime = runtimeOf(config);
  const network = networkAccess !== "off";
  const links = scope.links && { links: scope.links as Record<string, string> };
  const asked = { timeoutMs, memoryMb, stepTimeoutMs, scriptQuotaMs: host.project.scriptQuotaMs };
  const limits = resolveLimits(style, runtime, asked);
  return {
    source: { language, code, value: style.gives(language, each).rule },
    runtime,
    names: sentFor(style, { scope, flow, info, stepKey: step.key, extraInput, env, connections, timeZone }),
    spread: style.spread,
    features: { ...style.features, ...(network && { fetch: true, network }), ...links },
    limits: cpuMs === undefined ? limits : { ...limits, cpuMs },
  };
}

export async function buildJob(
  context: Context,
  config: CodeConfig & { cpuMs?: number },
): Promise<Omit<ScriptJob, "stepKey" | "grants">> {
  const { scope, flow, host } = context;
  const { language, code, allowedEnvVars } = config;
  const runtime = runtimeOf(config);

  const oversized = oversizedCodeMessage(code, host.limits);
  if (oversized) throw stepError("size", oversized);
  const refusal =
    styleConflict(config.style, language) ?? runtimeConflict(runtime, language) ?? refusedEnvMessage(allowedEnvVars);
  if (refusal) throw stepError("config", refusal);

  const extraInput = fillObject(config.input, scope);
  assertFits(extraInput, host.limits, "The extra input");
  const env = allowedEnvVars.length > 0 ? await host.publicEnv(allowedEnvVars) : {};
  const hasConnections = STYLES[config.style].features?.context && flow.connections?.length;
  const connections = hasConnections ? await host.project.connections(flow.connections ?? []) : [];
  const job = jobFrom(context, config, { extraInput, env, connections });
  if (RUNTIME_DEFINITIONS[runtime].isMachine) job.container = containerOptions(context);
  return job;
}
