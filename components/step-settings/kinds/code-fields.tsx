import { use, useMemo } from "react";
import { CodeEditor, FieldScopeContext } from "@/components/code-editor";
import { STYLES } from "@/lib/script/styles";
import type { CodeConfig } from "@/lib/steps/code/config";
import { withSavedScript } from "@/lib/steps/code/job";
import { SwitchControl } from "../controls/choices";
import type { ControlProps } from "../controls/control";
import { TemplateValuesControl } from "../controls/pairs";
import { PLAIN_TEXT } from "../controls/text";
import { TimeZoneControl } from "../controls/time-zone";
import { Setting, withNote, type Frame } from "@/components/fields/setting";
import { useTyped } from "../use-typed";
import { ArgumentsControl } from "./arguments";
import { useSavedScript } from "./saved-script";

/** For a setting that reaches the script through a name which only some styles have. */
export function throughName(name: string, { frame, config, value }: ControlProps): Frame {
  const style = STYLES[(config as CodeConfig).style];
  if (name in style.names || config?.scriptId != null) return frame;
  const owners = Object.values(STYLES).filter(({ names }) => name in names);
  const only = `Only the ${owners.map(({ label }) => label).join(" or ")} style has ${name}.`;
  return value === undefined ? { ...frame, help: `${frame.help} ${only}` } : withNote(frame, "warning", only);
}

/** The config with all that its saved script brings. */
function useScriptConfig({ config }: ControlProps): CodeConfig {
  const own = config as CodeConfig;
  const script = useSavedScript(own.scriptId);
  return script ? withSavedScript(own, script) : own;
}

export function ExtraInput(props: ControlProps) {
  const config = useScriptConfig(props);
  if (config.style === "arguments") return <ArgumentsControl {...props} script={config} />;
  return <TemplateValuesControl {...props} frame={throughName("$data", props)} />;
}

export function EachItem(props: ControlProps) {
  return useScriptConfig(props).style === "n8n" && <SwitchControl {...props} />;
}

export function ItemsTimeZone(props: ControlProps) {
  // One that is set may be at fault, so it shows in any style.
  return (useScriptConfig(props).style === "n8n" || props.value !== undefined) && <TimeZoneControl {...props} />;
}

export function FallbackCode(props: ControlProps) {
  const { language, style } = props.config as CodeConfig;
  const { typed, refusal, type } = useTyped(props, PLAIN_TEXT);
  const { names } = use(FieldScopeContext);
  // The transform style sees the same names as a condition does.
  const environment = useMemo(() => (style === "transform" ? { names } : undefined), [style, names]);
  return (
    <Setting
      {...withNote(props.frame, "error", refusal)}
      help={STYLES[style].gives(language).description.replaceAll("`", "")}
      group
    >
      <CodeEditor
        label="Fallback code"
        lines={{ min: 3, max: 16 }}
        {...{ language, environment }}
        value={typed}
        onChange={type}
      />
    </Setting>
  );
}
