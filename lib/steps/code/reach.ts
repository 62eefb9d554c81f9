import { ANY, targets, type Target } from "@/lib/actions/targets";
import { STYLES } from "@/lib/script/styles";
import type { Surroundings } from "../define-step";
import type { CodeConfig } from "./config";
import { withSavedScript } from "./job";

/** For a config that has taken in its saved script. */
export function scriptReach(config: CodeConfig): Target[] {
  const { networkAccess, runtime, style, collections, tools, allowedEnvVars, scriptId, inference } = config;
  // The network setting does not apply on Daytona.
  const network = runtime === "daytona" ? "on" : networkAccess;
  return [
    ...targets("host", ...(network === "on" ? [ANY] : network === "off" ? [] : network.allowedHostnames)),
    ...targets("collection", ...(collections ?? STYLES[style].defaultCollections ?? [])),
    ...targets("tool", ...tools),
    ...targets("connection", ...config.connections),
    ...targets("variable", ...allowedEnvVars),
    ...targets("script", scriptId),
    ...targets("model", inference && runtime === "container" ? ANY : undefined),
  ];
}

export function codeReach(config: CodeConfig, { scripts }: Surroundings): Target[] {
  const saved = scripts?.find(({ id }) => id === config.scriptId);
  return scriptReach(saved ? withSavedScript(config, saved) : config);
}
