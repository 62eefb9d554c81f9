import { CollectionsPicker, ToolsPicker } from "@/components/resources/grant-pickers";
import { HostsInput, SUBDOMAIN_HELP } from "@/components/resources/hosts-input";
import { UsedBy } from "@/components/resources/used-by";
import { NumberControl } from "@/components/step-settings/controls/number";
import { Setting, SETTING_LINES, withNote } from "@/components/fields/setting";
import { refusalOf } from "@/components/fields/refusal";
import { cn, CopyButton, formatDuration, Input, Textarea } from "@/components/ui";
import { STYLES } from "@/lib/script/styles";
import type { ScriptSettings as Settings } from "@/lib/sdk";
import { newScriptSchema, SCRIPT_DEFAULTS } from "@/lib/sdk/scripts";
import { useScriptLimits } from "./use-script-limits";

interface ScriptSettingsProps {
  id: string;
  values: Settings;
  readOnly: boolean;
  onChange(changes: Partial<Settings>): void;
}

export function ScriptSettings({ id, values, readOnly, onChange }: ScriptSettingsProps) {
  const { name, description, allowed_hosts: hosts, style } = values;
  const { cpuMs, aloneMs, longestMs, isByQuota } = useScriptLimits()(values);
  const ceiling = `${isByQuota ? "the project's script quota" : "its style"} allows ${formatDuration(longestMs)}`;
  const { cap } = STYLES[style].memoryMb;

  const limit = (field: "max_cpu_ms" | "max_memory_mb", label: string, help: string, warning?: string | false) => (
    <NumberControl
      frame={withNote({ label, help }, "warning", warning)}
      value={values[field]}
      initial={SCRIPT_DEFAULTS[field]}
      onChange={(value = SCRIPT_DEFAULTS[field]) =>
        refusalOf(newScriptSchema.shape[field], value) ?? void onChange({ [field]: value })
      }
    />
  );

  const hostsFrame = {
    label: "Allowed hosts",
    help: hosts.length > 0 ? SUBDOMAIN_HELP : "With none, the script cannot reach the network.",
  };
  return (
    <section aria-label="Settings" className="flex h-full flex-col gap-4 overflow-y-auto p-4">
      <fieldset disabled={readOnly} className={cn(SETTING_LINES, "min-w-0")}>
        <Setting {...withNote({ label: "Name" }, "error", refusalOf(newScriptSchema.shape.name, name))}>
          <Input value={name} onChange={({ target }) => onChange({ name: target.value })} />
        </Setting>
        <Setting label="Description">
          <Textarea
            placeholder="What it does, for those who choose it in a flow"
            maxLength={2000}
            value={description}
            onChange={({ target }) => onChange({ description: target.value })}
          />
        </Setting>
        {limit(
          "max_cpu_ms",
          "CPU limit (ms)",
          "Waits do not count.",
          cpuMs < values.max_cpu_ms && `It gets less: ${ceiling}.`,
        )}
        {limit(
          "max_memory_mb",
          "Memory limit (MB)",
          `At most ${cap}.`,
          values.max_memory_mb > cap && `It gets ${cap} MB.`,
        )}
        <p className="w-full text-xs text-faint">
          With its waits, a test or a tool call may take {formatDuration(aloneMs)}. In a flow, the step's timeout
          applies.
        </p>
        <Setting {...hostsFrame}>
          <HostsInput value={hosts} onChange={(next) => onChange({ allowed_hosts: next })} />
        </Setting>
        <CollectionsPicker
          frame={{ label: "Collections" }}
          names={values.collections ?? STYLES[style].defaultCollections ?? []}
          onChange={(collections) => onChange({ collections })}
        />
        <ToolsPicker frame={{ label: "Tools" }} names={values.tools ?? []} onChange={(tools) => onChange({ tools })} />
      </fieldset>
      <div className="border-t pt-4">
        <UsedBy kind="scripts" id={id} />
        <p className="mt-2 text-xs text-faint">
          Drafts run the script as it is now. A published flow keeps its own copy until it is published again.
        </p>
      </div>
      <div className="mt-auto flex items-center gap-2 text-2xs text-faint">
        ID <span className="min-w-0 flex-1 truncate font-mono select-all">{id}</span>
        <CopyButton label="Copy the ID" text={id} />
      </div>
    </section>
  );
}
