import { use, useMemo } from "react";
import { CodeEditor, FieldScopeContext } from "@/components/code-editor";
import { STYLES } from "@/lib/script/styles";
import type { CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { TemplateValuesControl } from "../controls/pairs";
import { PLAIN_TEXT } from "../controls/text";
import { Setting, withNote, type Frame } from "@/components/fields/setting";
import { useTyped } from "../use-typed";

/** For a setting that reaches the script through a name which only some styles have. */
export function throughName(name: string, { frame, config, value }: ControlProps): Frame {
  const style = STYLES[(config as CodeConfig).style];
  if (name in style.names || config?.scriptId != null) return frame;
  const owners = Object.values(STYLES).filter(({ names }) => name in names);
  const only = `Only the ${owners.map(({ label }) => label).join(" or ")} style has ${name}.`;
  return value === undefined ? { ...frame, help: `${frame.help} ${only}` } : withNote(frame, "warning", only);
}

export const ExtraInput = (props: ControlProps) => (
  <TemplateValuesControl {...props} frame={throughName("$data", props)} />
);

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
