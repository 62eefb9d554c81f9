import { isJsonObject, type Json } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { messageOf, stepError, type StepError } from "@/lib/flow/step-error";
import type { FailureReason } from "@/lib/flow/failure";
import type { ScriptJob } from "@/lib/script/job";

export const TOOLS = ["npm", "pip"] as const;
export type Tool = (typeof TOOLS)[number];

/** What to install, written so that spelling does not count. */
export interface Manifest {
  tool: Tool;
  file: string;
  text: string;
}

const LISTS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
export const SHOWN_OUTPUT_LENGTH = 4000;
/** Whatever the step's own limit is. */
export const INSTALL_TIMEOUT_MS = 600_000;
export const INSTALL_TOO_SLOW = "It took longer than the ten minutes that installing has.";

function readPackageJson(text: string): Json {
  try {
    return parseJson(text.trim() || "{}");
  } catch (error) {
    throw stepError("config", `Package.json is not valid JSON: ${messageOf(error)}.`);
  }
}

/** `undefined` when the step lists no package for its language. Throws a `StepError` for a broken package.json. */
export function manifestOf({ source, container }: ScriptJob): Manifest | undefined {
  const { packageJson = {}, requirements = "" } = container ?? {};
  if (source.language === "python") {
    const lines = requirements.split(/[\r\n]+/).map((line) => line.trim());
    const text = lines.filter((line) => line && !line.startsWith("#")).join("\n");
    return text ? { tool: "pip", file: "requirements.txt", text } : undefined;
  }
  const content = typeof packageJson === "string" ? readPackageJson(packageJson) : packageJson;
  if (!isJsonObject(content)) throw stepError("config", "Package.json must be a JSON object.");
  const listsAny = LISTS.some((name) => Object.keys(content[name] ?? {}).length > 0);
  return listsAny ? { tool: "npm", file: "package.json", text: stringifyJson(content) } : undefined;
}

/** The end of the output is kept, as that is where both tools say what went wrong. */
export const installFailure = (tool: Tool, output: string, reason: FailureReason = "library"): StepError =>
  stepError(reason, `${tool} install failed: ${output.trim().slice(-SHOWN_OUTPUT_LENGTH)}`);

/** Entries of the package cache. */
export type LayerNames = Partial<Record<Tool, string>>;
