// The code step's controls that only the container and daytona runtimes have.
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { CodeEditor } from "@/components/code-editor";
import { PageLink } from "@/components/resources/resource-select";
import { integrationsQuery } from "@/components/resources/integration-queries";
import { infoQuery } from "@/components/account/api";
import { Notice, Textarea } from "@/components/ui";
import type { Mark } from "@/lib/editor/hints/hint";
import { JsonTextError, parseJson, stringifyJson } from "@/lib/flow/json-text";
import type { Language, Runtime } from "@/lib/script/job";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import type { ConfigForm } from "../config-form";
import { SwitchControl } from "../controls/choices";
import type { ControlProps } from "../controls/control";
import { PLAIN_TEXT } from "../controls/text";
import { Setting, withNote } from "@/components/fields/setting";
import { writeText } from "../text/values";
import { useTyped } from "../use-typed";

/** Gives why this server cannot run a language on a runtime, or `undefined` if it can. */
export function useRuntimeLack(): (runtime: Runtime, language: Language) => string | undefined {
  // An owner may add a key, or the operator a program, while the editor is open.
  const runtimes = useQuery({ ...infoQuery, staleTime: 10_000 }).data?.runtimes;
  return (runtime, language) => runtimes?.[runtime].reason ?? runtimes?.[runtime].without[language];
}

/** A flow from another server can ask for what this one lacks. */
export function MissingRuntime({ form }: { form: ConfigForm }) {
  const config = form.config as CodeConfig;
  const lack = useRuntimeLack()(runtimeOf(config), config.language);
  if (!lack) return null;
  return (
    <Notice tone="warning" className="basis-full">
      This step cannot run on this server. {lack}
    </Notice>
  );
}

function installFrame({ frame, config }: ControlProps, text: string, hosts: string) {
  const isOffline = text.trim() !== "" && config?.networkAccess === "off" && config.runtime !== "daytona";
  return withNote(frame, "warning", isOffline && `Installing needs Network Access to the registry (${hosts}).`);
}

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
  return (
    <Setting {...installFrame(props, typed, "usually registry.npmjs.org")} group>
      <CodeEditor
        label={props.frame.label}
        language="json"
        lines={{ min: 4, max: 16 }}
        placeholder='{ "dependencies": { "cheerio": "^1.0.0" } }'
        modelId={props.draftId}
        marks={marks}
        value={typed}
        onChange={type}
      />
    </Setting>
  );
}

export function Requirements(props: ControlProps) {
  const { frame, value, onChange } = props;
  const text = Array.isArray(value) ? value.join("\n") : writeText(value);
  return (
    <Setting
      {...installFrame(props, text, "usually pypi.org and files.pythonhosted.org")}
      help={`${frame.help} One a line, as in requirements.txt.`}
    >
      <Textarea
        mono
        placeholder="pandas>=2"
        value={text}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
    </Setting>
  );
}

export function ModelAccess(props: ControlProps) {
  const isOn = props.value === true;
  const { data } = useQuery({ ...integrationsQuery, enabled: isOn });

  function frame() {
    if (props.config?.runtime === "daytona") {
      const ignored = "Daytona ignores this: only the Container runtime can reach the project's models.";
      return isOn
        ? withNote({ ...props.frame, help: undefined }, "warning", ignored)
        : { ...props.frame, help: ignored };
    }
    if (!isOn || !data) return props.frame;
    const { models, agents } = data;
    if (!models) {
      const aside = <PageLink href="/settings/integrations">Integrations</PageLink>;
      return withNote({ ...props.frame, aside }, "warning", "This project has no models yet, so the step will fail.");
    }
    const names = models.names.map((name) => (name === models.default ? `${name} (default)` : name));
    const installed = agents.flatMap(({ name, version }) => (version ? name : []));
    const help = `Models: ${names.join(", ")}. Coding agents: ${installed.join(", ") || "none installed"}. Scripts find the gateway in OPENAI_BASE_URL and ANTHROPIC_BASE_URL, whatever Network Access says.`;
    return { ...props.frame, help };
  }

  return <SwitchControl {...props} frame={frame()} />;
}
