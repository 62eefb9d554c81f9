import { allSteps } from "@/lib/flow/graph";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";
import { parseTemplate, pathsOf, placeholdersIn, type Placeholder } from "@/lib/flow/template-syntax";
import { STYLES } from "@/lib/script/styles";
import { codeConfig } from "@/lib/steps/code/config";
import { httpConfig } from "@/lib/steps/http/config";
import { triggerConfig } from "@/lib/steps/trigger/config";

export type ReachKind = "host" | "secret" | "collection" | "connection" | "tool" | "script" | "variable" | "model";

/** The name of a host or collection that stands for all of them. */
export const ANY = "*";

type Target = [kind: ReachKind, name: string | null | undefined];

/** Something outside the flow that its runs may touch. */
export interface Reach {
  kind: ReachKind;
  name: string;
  /** The keys of the steps that may. */
  steps: string[];
}

const UNKNOWN = "\0";

/** The flow's variables are fixed in a version. Any other placeholder in or before the host can aim a request anywhere. */
function hostOf(url: string, vars: JsonObject, hasBaseUrl: boolean): string | undefined {
  function fill(placeholder: Placeholder) {
    const [path = []] = pathsOf(placeholder);
    const value = valueAt({ vars }, path);
    return typeof value === "string" || typeof value === "number" ? String(value) : UNKNOWN;
  }
  const text = parseTemplate(url.trim())
    .map((part) => (typeof part === "string" ? part : fill(part)))
    .join("");
  const origin = /^[^/?#]*(\/\/[^/?#]*)?/.exec(text)?.[0] ?? "";
  if (origin.includes(UNKNOWN)) return ANY;
  if (URL.canParse(origin)) return new URL(origin).host;
  return hasBaseUrl || !text ? undefined : origin;
}

const all = (kind: ReachKind, names: readonly string[]) => names.map((name): Target => [kind, name]);

const TARGETS: Record<string, (config: JsonObject, vars: JsonObject) => Target[]> = {
  trigger(config) {
    const { type, auth } = triggerConfig.parse(config);
    return type === "webhook" ? [["secret", auth?.secret]] : [];
  },
  http(config, vars) {
    const { url, connection } = httpConfig.parse(config);
    const secrets = placeholdersIn(config)
      .flatMap(pathsOf)
      .flatMap(([root, name = ANY]) => (root === "secrets" ? String(name) : []));
    return [["host", hostOf(url, vars, !!connection)], ["connection", connection], ...all("secret", secrets)];
  },
  code(config) {
    const { networkAccess, runtime, style, collections, tools, allowedEnvVars, scriptId, inference } =
      codeConfig.parse(config);
    // The network setting does not apply on Daytona.
    const network = runtime === "daytona" ? "on" : networkAccess;
    return [
      ...all("host", network === "on" ? [ANY] : network === "off" ? [] : network.allowedHostnames),
      ...all("collection", collections ?? STYLES[style].defaultCollections ?? []),
      ...all("tool", tools),
      ...all("variable", allowedEnvVars),
      ["script", scriptId],
      ["model", inference && runtime === "container" ? ANY : undefined],
    ];
  },
  agent: ({ connection }) => (typeof connection === "string" ? [["connection", connection]] : []),
};

/** A fallback runs with its own settings laid over the step's. */
export const configsOf = ({ config, onError }: Step): JsonObject[] => [
  config,
  ...(onError?.fallbacks ?? []).flatMap((fallback) =>
    "config" in fallback ? [{ ...config, ...fallback.config }] : [],
  ),
];

/** All that a flow names outside itself, by kind and name. Disabled steps reach nothing. */
export function reachOf(flow: Flow): Map<string, Reach> {
  const vars = Object.fromEntries((flow.variables ?? []).map(({ name, value }) => [name, value]));
  const found = new Map<string, Reach>();
  for (const { step, loops } of allSteps(flow)) {
    if ([step, ...loops].some(({ disabled }) => disabled)) continue;
    for (const [kind, name] of configsOf(step).flatMap((config) => TARGETS[step.kind]?.(config, vars) ?? [])) {
      if (!name) continue;
      const reach = found.get(`${kind} ${name}`) ?? { kind, name, steps: [] };
      if (reach.steps.at(-1) !== step.key) reach.steps.push(step.key);
      found.set(`${kind} ${name}`, reach);
    }
  }
  return found;
}
