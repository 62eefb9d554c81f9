import { isJsonObject } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import { messageOf } from "@/lib/flow/step-error";
import { importLine, importsModule } from "@/lib/script/module-import";
import { RUNTIME_DEFINITIONS, runtimeConflict } from "@/lib/script/runtimes";
import { styleConflict } from "@/lib/script/styles";
import type { ConfigProblem, Snippet } from "../define-step";
import { problemIf, requireText, timeZoneFault } from "../problems";
import { refusedEnvMessage, runtimeOf, type CodeConfig } from "./config";

export function oversizedCodeMessage(code: string, { codeBytes }: SizeLimits): string | undefined {
  const isOver =
    code.length > codeBytes || (code.length * 3 > codeBytes && new TextEncoder().encode(code).length > codeBytes);
  return isOver ? `The code is longer than the limit of ${formatBytes(codeBytes)}.` : undefined;
}

function packageJsonFault({ packageJson, language }: CodeConfig): string | undefined {
  if (typeof packageJson !== "string" || !packageJson.trim() || language === "python") return undefined;
  try {
    return isJsonObject(parseJson(packageJson.trim())) ? undefined : "Package.json must be a JSON object.";
  } catch (error) {
    return `Package.json is not valid JSON: ${messageOf(error)}.`;
  }
}

function unreachableTools(config: CodeConfig): string | undefined {
  const { tools, code, language, codeFrom, scriptId } = config;
  if (tools.length === 0) return undefined;
  if (runtimeOf(config) === "daytona") return 'Tools cannot be called on the runtime "daytona". Use "container".';
  // Code that comes from elsewhere is not known here.
  if (codeFrom != null || scriptId != null || importsModule(code, language)) return undefined;
  return `Tools are not globals in a container. Add \`${importLine("tools", language)}\`, and call them on \`tools\`.`;
}

function machineProblems(config: CodeConfig): ConfigProblem[] {
  const runtime = runtimeOf(config);
  if (!RUNTIME_DEFINITIONS[runtime].isMachine) {
    return (["packageJson", "requirements", "persistSandbox", "reuseSandboxId"] as const).flatMap((field) =>
      problemIf(Boolean(config[field]) && `${field} is ignored on the runtime "${runtime}". Use "container".`, {
        code: "UNUSED_SETTING",
        field,
        severity: "warning",
      }),
    );
  }
  return [
    ...problemIf(packageJsonFault(config), { code: "INVALID_SETTING", field: "packageJson", severity: "error" }),
    ...problemIf(unreachableTools(config), {
      code: "TRANSFORM_POOL_TOOLS_ON_CONTAINER_PROVIDER",
      field: "tools",
      severity: "warning",
    }),
  ];
}

function sourceProblems(config: CodeConfig): ConfigProblem[] {
  const { language, style, scriptId, codeFrom } = config;
  // A saved script brings its own language and style.
  if (scriptId != null) return requireText(scriptId, "scriptId", "Choose the saved script.");
  return [
    ...(codeFrom == null
      ? []
      : requireText(codeFrom, "codeFrom", "Name the variable that holds the code, as in {{generated_code}}.")),
    ...problemIf(styleConflict(style, language), { code: "LANGUAGE_CONFLICT", field: "style", severity: "fatal" }),
    ...problemIf(runtimeConflict(runtimeOf(config), language), {
      code: "LANGUAGE_CONFLICT",
      field: "runtime",
      severity: "fatal",
    }),
  ];
}

const PLACEHOLDER =
  "This node of n8n was not converted. Write its code in place of the line n8n.unsupported, or replace the step.";

export const isPlaceholder = ({ style, code }: { style?: unknown; code?: unknown }): boolean =>
  style === "n8n" && /^n8n\.unsupported\(/m.test(String(code));

export const checkCode = (config: CodeConfig): ConfigProblem[] => [
  ...sourceProblems(config),
  ...problemIf(refusedEnvMessage(config.allowedEnvVars), {
    code: "REFUSED_VARIABLE",
    field: "allowedEnvVars",
    severity: "error",
  }),
  ...problemIf(timeZoneFault(config.timeZone), { code: "INVALID_SETTING", field: "timeZone", severity: "fatal" }),
  ...problemIf(isPlaceholder(config) && PLACEHOLDER, { code: "UNSUPPORTED_NODE", field: "code", severity: "error" }),
  ...machineProblems(config),
];

export function codeSnippets(config: CodeConfig): Snippet[] {
  const { language, code, scriptId, codeFrom } = config;
  if (scriptId != null || codeFrom != null) return [];
  return [{ field: "code", language, code, hasPackages: RUNTIME_DEFINITIONS[runtimeOf(config)].isMachine }];
}
