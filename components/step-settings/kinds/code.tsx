import type { JsonObject } from "@/lib/flow/json";
import { RUNTIME_DEFINITIONS } from "@/lib/script/runtimes";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import type { ConfigForm, KindForm } from "../config-form";
import { EachItem, ExtraInput, FallbackCode, ItemsTimeZone } from "./code-fields";
import { CollectionsControl, ConnectionsControl, PublicVariables, ToolsControl } from "./code-grants";
import { MemoryLimit, MemoryState, Timeout, TimeoutState } from "./code-limits";
import { MissingRuntime, ModelAccess, PackageJson, Requirements } from "./container";
import { ModeSwitch, type Mode } from "./mode-switch";
import { NetworkAccessControl } from "./network-access";
import { SavedScriptControl } from "./saved-script";

const SOURCES: Mode[] = [
  { value: "code", label: "Code", fields: {} },
  { value: "variable", label: "Variable", fields: { codeFrom: "" } },
  {
    value: "saved",
    label: "Saved script",
    help: "The script brings its own code, memory limit and hosts.",
    fields: { scriptId: "" },
  },
];

function sourceOf({ scriptId, codeFrom }: JsonObject) {
  if (scriptId != null) return "saved";
  return codeFrom == null ? "code" : "variable";
}

const Opening = ({ form }: { form: ConfigForm }) => (
  <>
    <MissingRuntime form={form} />
    <ModeSwitch form={form} label="Input Mode" modes={SOURCES} value={sourceOf(form.config)} />
  </>
);

const routesItems = ({ style, outputs }: JsonObject) => style === "n8n" && outputs !== undefined;
const isOwn = (config: JsonObject) => sourceOf(config) !== "saved";
const onMachine = (config: JsonObject) => RUNTIME_DEFINITIONS[runtimeOf(config as CodeConfig)].isMachine === true;

// What a flow file lists is shown even where it has no effect, so that it can be removed.
const reaches = (field: string) => (config: JsonObject) =>
  (config[field] as string[] | undefined)?.length ? true : runtimeOf(config as CodeConfig) !== "daytona";

export const codeForm: KindForm = {
  Above: Opening,
  namesOutput: true,
  inFallbacks: { code: FallbackCode },
  fields: {
    each: { Control: EachItem },
    timeZone: { Control: ItemsTimeZone },
    merges: { applies: routesItems, advanced: true },
    once: { applies: routesItems, advanced: true },
    alwaysOutput: { applies: routesItems, advanced: true },
    codeFrom: { applies: (config) => sourceOf(config) === "variable", changes: (value) => ({ codeFrom: value ?? "" }) },
    scriptId: { Control: SavedScriptControl, applies: (config) => !isOwn(config) },
    timeoutMs: { Control: Timeout, advanced: true, chip: (config) => <TimeoutState config={config} /> },
    memoryMb: {
      Control: MemoryLimit,
      advanced: true,
      // On Daytona the snapshot decides.
      applies: (config) => isOwn(config) && config.runtime !== "daytona",
      chip: (config) => <MemoryState config={config} />,
    },
    networkAccess: { Control: NetworkAccessControl, applies: isOwn },
    input: { Control: ExtraInput, advanced: ({ style }) => style !== "arguments" },
    allowedEnvVars: { Control: PublicVariables, advanced: true },
    tools: { Control: ToolsControl, applies: reaches("tools") },
    collections: { Control: CollectionsControl, applies: reaches("collections") },
    connections: { Control: ConnectionsControl, applies: reaches("connections") },
    packageJson: { Control: PackageJson, applies: (config) => onMachine(config) && config.language !== "python" },
    requirements: { Control: Requirements, applies: (config) => onMachine(config) && config.language === "python" },
    persistSandbox: { applies: onMachine },
    reuseSandboxId: { applies: onMachine },
    inference: { Control: ModelAccess, applies: onMachine },
  },
};
