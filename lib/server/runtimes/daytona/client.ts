import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Daytona } from "@daytona/sdk";
import { lazy } from "@/lib/flow/lazy";
import { messageOf, StepError, stepError } from "@/lib/flow/step-error";
import type { Settings } from "../../base/settings";

const REQUEST_TIMEOUT_MS = 60_000;

interface RuntimeModule {
  DaytonaEnvReader: { parseFileVars(): object; prototype: { get(): undefined } };
}

/**
 * Every client looks into the environment and into .env files in the working folder, where one variable would start
 * OpenTelemetry for the whole process. The SDK has no option against that, so its reader is made to find nothing.
 */
const loadSdk = lazy(async () => {
  const manifest = pathToFileURL(createRequire(import.meta.url).resolve("@daytona/sdk/package.json"));
  const { DaytonaEnvReader } = (await import(new URL("esm/utils/Runtime.js", manifest).href)) as RuntimeModule;
  DaytonaEnvReader.parseFileVars = () => ({});
  DaytonaEnvReader.prototype.get = () => undefined;
  return import("@daytona/sdk");
});

/** It polls for a sandbox's state, so it holds no connection and needs no closing. */
export async function createDaytonaClient(apiKey: string, { apiUrl, target }: Settings["daytona"]): Promise<Daytona> {
  const { Daytona } = await loadSdk();
  return new Daytona({ apiKey, apiUrl, target, useDeprecatedPolling: true, requestTimeoutMs: REQUEST_TIMEOUT_MS });
}

export const statusOf = (thrown: unknown): number | undefined => (thrown as { statusCode?: number }).statusCode;

export function explainDaytonaFailure(thrown: unknown, apiKey: string): StepError {
  if (thrown instanceof StepError) return thrown;
  const said = messageOf(thrown).replaceAll(apiKey, "[key]").slice(0, 1000);
  return statusOf(thrown) === 401
    ? stepError("config", `Daytona refused the API key (${said}). Check it in Settings, Integrations.`)
    : stepError("unavailable", `Daytona could not run the script: ${said}`);
}
