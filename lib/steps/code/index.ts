import { Code } from "lucide";
import { OUT_PORT } from "@/lib/flow/graph";
import { stepError } from "@/lib/flow/step-error";
import { LANGUAGE_LABELS, RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { MAIN_NEVER_CALLED } from "@/lib/script/signature";
import { STYLES } from "@/lib/script/styles";
import { defineStep } from "../define-step";
import { runScript } from "../run-script";
import { checkCode, codeSnippets, oversizedCodeMessage } from "./check";
import { codeConfig, SANDBOX_ID_KEY } from "./config";
import { headlineOf } from "./headline";
import { buildJob, withSource } from "./job";
import { nextScripts } from "./next-scripts";
import { codeReach, scriptReach } from "./reach";

export const code = defineStep({
  kind: "code",
  label: "Code",
  description: "Run JavaScript, TypeScript or Python",
  icon: { shape: Code, tone: "accent" },
  group: "Data",
  keywords: [
    "run code",
    "transform",
    "script",
    "function",
    "javascript",
    "typescript",
    "python",
    "csv",
    "filter",
    "collection",
    "save",
    "merge",
    "join",
    "log",
    "throw error",
  ],
  config: codeConfig,
  reach: codeReach,
  ports: ({ style, outputs }) => (style === "n8n" && outputs ? [...new Set(outputs)] : [OUT_PORT]),
  summary({ code, language, style, each, runtime, scriptId, codeFrom }) {
    if (scriptId != null) return "Saved script";
    const parts = [
      language === "python" && LANGUAGE_LABELS[language],
      style === "n8n" && each && "Each item",
      runtime && RUNTIME_DEFINITIONS[runtime].label,
      codeFrom ?? headlineOf(code),
    ];
    return parts.filter(Boolean).join(" · ") || LANGUAGE_LABELS[language];
  },
  check: checkCode,
  snippets: codeSnippets,
  oversized: ({ code }, limits) => oversizedCodeMessage(code, limits),
  defaultAction: ({ style }) => STYLES[style].defaultAction ?? "stop",
  writes: ({ persistSandbox }) => (persistSandbox ? [SANDBOX_ID_KEY] : []),
  // What a script does on a machine of its own does not cross the bridge, so there the whole step is the request.
  sends: ({ runtime, code }, { lastOutput }) =>
    runtime && RUNTIME_DEFINITIONS[runtime].isMachine ? { runtime, code, last_output: lastOutput } : undefined,
  async run(context) {
    const config = await withSource(context);
    const job = await buildJob(context, config);
    job.next = () => nextScripts(context, config);
    context.report.limits = job.limits;
    const { value, sandboxId, warnings } = await runScript(context, job, scriptReach(config));
    if (value === undefined && warnings.includes(MAIN_NEVER_CALLED)) {
      context.report.warnings = context.report.warnings.filter((warning) => warning !== MAIN_NEVER_CALLED);
      throw stepError(
        "config",
        `${MAIN_NEVER_CALLED} To have it called with its parameters, use the style "arguments".`,
      );
    }
    const withoutValue = STYLES[config.style].passesThrough ? context.scope.lastOutput : null;
    return {
      output: value === undefined ? withoutValue : value,
      ...(sandboxId && { wrote: { [SANDBOX_ID_KEY]: sandboxId } }),
    };
  },
});
