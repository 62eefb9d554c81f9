import { formatDuration } from "@/components/ui";
import type { JsonObject } from "@/lib/flow/json";
import { RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import type { ConfigForm, KindForm } from "../config-form";
import { ExtraInput, FallbackCode, PackageJson, PublicVariables, Requirements } from "./code-fields";
import { limitsOf, MemoryLimit, Timeout } from "./code-limits";
import { ModeSwitch, type Mode } from "./mode-switch";
import { NetworkAccessControl } from "./network-access";

const OWN_SOURCES: Mode[] = [
  { value: "code", label: "Code", fields: {} },
  { value: "variable", label: "Variable", fields: { codeFrom: "" } },
];
const SAVED_SOURCE: Mode = {
  value: "saved",
  label: "Saved script",
  help: "The script brings its own code, memory limit and hosts.",
  fields: { scriptId: "" },
};

function sourceOf({ scriptId, codeFrom }: JsonObject) {
  if (scriptId != null) return "saved";
  return codeFrom == null ? "code" : "variable";
}

function InputMode({ form }: { form: ConfigForm }) {
  const source = sourceOf(form.config);
  const modes = source === "saved" ? [...OWN_SOURCES, SAVED_SOURCE] : OWN_SOURCES;
  return <ModeSwitch form={form} label="Input Mode" modes={modes} value={source} />;
}

const isOwn = (config: JsonObject) => sourceOf(config) !== "saved";
const onMachine = (config: JsonObject) => RUNTIME_DEFINITIONS[runtimeOf(config as CodeConfig)].isMachine === true;

export const codeForm: KindForm = {
  Above: InputMode,
  namesOutput: true,
  inFallbacks: { code: FallbackCode },
  fields: {
    codeFrom: { applies: (config) => sourceOf(config) === "variable", changes: (value) => ({ codeFrom: value ?? "" }) },
    timeoutMs: { Control: Timeout, advanced: true, chip: (config) => formatDuration(limitsOf(config).timeoutMs) },
    memoryMb: {
      Control: MemoryLimit,
      advanced: true,
      applies: isOwn,
      chip: (config) => `${limitsOf(config).memoryMb} MB`,
    },
    networkAccess: { Control: NetworkAccessControl, applies: isOwn },
    input: { Control: ExtraInput, advanced: true },
    allowedEnvVars: { Control: PublicVariables, advanced: true },
    packageJson: { Control: PackageJson, applies: (config) => onMachine(config) && config.language !== "python" },
    requirements: { Control: Requirements, applies: (config) => onMachine(config) && config.language === "python" },
    persistSandbox: { applies: onMachine },
    reuseSandboxId: { applies: onMachine },
    inference: { applies: onMachine },
  },
};
