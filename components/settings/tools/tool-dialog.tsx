import { useHasRole } from "@/components/account/use-role";
import { FlowSelect } from "@/components/resources/flow-select";
import { FormDialog } from "@/components/resources/form-dialog";
import { useRefresh } from "@/components/resources/kinds";
import { NameField } from "@/components/resources/name-field";
import { ResourceSelect } from "@/components/resources/resource-select";
import { useForm } from "@/components/resources/use-form";
import { UsedBy } from "@/components/resources/used-by";
import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { SchemaControl } from "@/components/step-settings/controls/schema";
import { Input, Segmented, Switch } from "@/components/ui";
import { toolFunctionName } from "@/lib/script/tool-name";
import type { Tool, ToolAction } from "@/lib/sdk";
import { HttpFields } from "./http-fields";

export const TOOL_KINDS = [
  { value: "script", label: "Saved script", help: "The argument is the script's input, $data in the Script style." },
  { value: "http", label: "HTTP request", help: "Templates read the argument as input, as in {{input.id}}." },
  { value: "flow", label: "Flow", help: "The argument is the flow's input, and its output is the answer." },
] as const;

const valuesOf = (tool?: Tool) => ({
  name: tool?.name ?? "",
  description: tool?.description ?? "",
  parameters: tool?.parameters,
  exposed: tool?.exposed ?? false,
  type: tool?.type ?? "script",
  scriptId: tool?.type === "script" ? tool.scriptId : undefined,
  config: tool?.type === "http" ? tool.config : {},
  flowId: tool?.type === "flow" ? tool.flowId : undefined,
});

function actionOf({ type, scriptId, config, flowId }: ReturnType<typeof valuesOf>): ToolAction {
  if (type === "http") return { type, config };
  if (type === "script" && scriptId) return { type, scriptId };
  if (type === "flow" && flowId) return { type, flowId };
  throw new Error(`Choose the ${type} that the tool runs.`);
}

const callOf = (name: string) => `A script calls it as await ${toolFunctionName(name.trim() || "name")}(argument).`;

interface Props {
  tool?: Tool;
  /** What a new tool starts with. */
  draft?: Partial<ReturnType<typeof valuesOf>>;
  onClose(): void;
}

export function ToolDialog({ tool, draft, onClose }: Props) {
  const { values, set, text, isChanged } = useForm({ ...valuesOf(tool), ...draft });
  const { name, description, type } = values;
  const mayChange = useHasRole("editor");
  const refresh = useRefresh();

  async function save() {
    const settings = { description, exposed: values.exposed, ...actionOf(values) };
    const { parameters } = values;
    await (tool
      ? api.tools.update(tool.id, { ...settings, parameters: parameters ?? null })
      : api.tools.create({ name, ...settings, parameters }));
    await refresh();
  }

  return (
    <FormDialog
      title={tool?.name ?? "New tool"}
      description={tool && callOf(name)}
      size="lg"
      action={mayChange ? (tool ? "Save" : "Add tool") : undefined}
      onSubmit={save}
      {...{ isChanged, onClose }}
      footnote={tool && <UsedBy kind="tools" id={tool.id} />}
    >
      {!tool && <NameField placeholder="e.g. find-customer" help={callOf(name)} {...text("name")} />}
      <Setting label="Description">
        <Input
          placeholder="What it does. A model chooses it by this, and the code editor shows it"
          {...text("description")}
        />
      </Setting>
      <Setting label="Runs" group help={TOOL_KINDS.find(({ value }) => value === type)?.help}>
        <Segmented
          label="Runs"
          className="self-start"
          options={TOOL_KINDS}
          value={type}
          onChange={(next) => set({ type: next })}
        />
      </Setting>
      {type === "script" && (
        <ResourceSelect
          kind="scripts"
          frame={{ label: "Script" }}
          value={values.scriptId}
          onChange={(scriptId) => set({ scriptId })}
          describe={(script) => script.description}
        />
      )}
      {type === "http" && (
        <HttpFields id={`tool/${tool?.id ?? "new"}`} written={values.config} onChange={(config) => set({ config })} />
      )}
      {type === "flow" && (
        <FlowSelect
          help="It acts as the run that calls the tool."
          value={values.flowId}
          onChange={(flowId) => set({ flowId })}
          describe={({ published }) =>
            published ? `Version ${published.version} runs` : "Not published, so its draft runs"
          }
        />
      )}
      <SchemaControl
        frame={{ label: "Parameters", help: "What a model is told to pass. Each call is checked against them." }}
        value={values.parameters}
        onChange={(parameters) => void set({ parameters: parameters as Tool["parameters"] })}
      />
      <Setting label="Serve over MCP" inline help="An MCP client with an editor's API token can call it at /mcp.">
        <Switch checked={values.exposed} onChange={(exposed) => set({ exposed })} />
      </Setting>
    </FormDialog>
  );
}
