import { use, useMemo } from "react";
import { CodeEditor, FieldScopeContext } from "@/components/code-editor";
import { Textarea } from "@/components/ui";
import type { Mark } from "@/lib/editor/hints/hint";
import { JsonTextError, parseJson, stringifyJson } from "@/lib/flow/json-text";
import { STYLES } from "@/lib/script/styles";
import type { CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { TemplateValuesControl } from "../controls/pairs";
import { PLAIN_TEXT } from "../controls/text";
import { Setting, withNote, type Frame } from "../setting";
import { writeText } from "../text/values";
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

function jsonMarks(text: string): Mark[] {
  try {
    if (text.trim()) parseJson(text);
  } catch (error) {
    if (error instanceof JsonTextError)
      return [{ line: error.line, column: error.column, severity: "error", message: error.problem }];
  }
  return [];
}

/** Saved as the text that was typed, so that a broken one is kept, and blocks Publish. */
export function PackageJson(props: ControlProps) {
  const { typed, type } = useTyped(props, {
    write: (value = "") => (typeof value === "string" ? value : stringifyJson(value, 2)),
    read: PLAIN_TEXT.read,
  });
  const marks = useMemo(() => jsonMarks(typed), [typed]);
  const isOffline = typed.trim() !== "" && props.config?.networkAccess === "off" && props.config.runtime !== "daytona";
  return (
    <Setting
      {...withNote(props.frame, "warning", isOffline && "Installing needs Network Access to the registry.")}
      group
    >
      <CodeEditor
        label={props.frame.label}
        language="json"
        lines={{ min: 4, max: 16 }}
        placeholder='e.g. { "dependencies": { "cheerio": "^1.0.0" } }'
        modelId={props.draftId}
        marks={marks}
        value={typed}
        onChange={type}
      />
    </Setting>
  );
}

export function Requirements({ frame, value, onChange }: ControlProps) {
  return (
    <Setting {...frame} help={`${frame.help} One a line, as in requirements.txt.`}>
      <Textarea
        mono
        placeholder="e.g. pandas>=2"
        value={Array.isArray(value) ? value.join("\n") : writeText(value)}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
    </Setting>
  );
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
