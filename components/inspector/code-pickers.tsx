"use client";

import { Globe, GlobeLock, GlobeOff } from "lucide-react";
import { useEditor, useEditorState, useReadOnly } from "@/components/editor/editor-context";
import { useRuntimeLack } from "@/components/step-settings/kinds/container";
import { Chip, plural, Select } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import type { Json } from "@/lib/flow/json";
import { RUNTIMES } from "@/lib/script/job";
import { defaultRuntime, LANGUAGE_LABELS, RUNTIME_DEFINITIONS, runtimeConflict } from "@/lib/script/runtimes";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";
import { LanguagePickers, PICKER } from "./language-pickers";

function networkLook(config: CodeConfig) {
  const access = config.networkAccess;
  if (runtimeOf(config) === "daytona") return { text: "not limited", icon: <Globe />, tone: "warning" as const };
  if (access === "on") return { text: "on", icon: <Globe />, tone: "warning" as const };
  if (access === "off") return { text: "off", icon: <GlobeOff /> };
  return { text: plural(access.allowedHostnames.length, "host"), icon: <GlobeLock />, tone: "accent" as const };
}

export function CodePickers(props: { stepKey: string; config: CodeConfig; onShowNetwork(): void }) {
  const { stepKey, config } = props;
  const { language } = config;
  const flowId = useEditorState((state) => state.flowId);
  const editor = useEditor();
  const readOnly = useReadOnly();
  const change = (changes: Record<string, Json | undefined>) =>
    editor.edit((flow) => updateConfig(flow, stepKey, changes));
  const cannotRun = `Cannot run ${LANGUAGE_LABELS[language]}`;
  const lackOf = useRuntimeLack();
  // A saved script brings its own language, style and hosts.
  const isSaved = config.scriptId != null;
  const { text, ...look } = networkLook(config);

  return (
    <>
      <div className="flex min-w-0">
        <LanguagePickers
          draftId={`${flowId}/${stepKey}/code`}
          config={config}
          disabled={isSaved || readOnly}
          onChange={change}
        />
        <Select
          {...PICKER}
          label="Runtime"
          disabled={readOnly}
          value={runtimeOf(config)}
          onChange={(next) => change({ runtime: next === defaultRuntime(language) ? undefined : next })}
          options={RUNTIMES.map((value) => ({
            value,
            label: RUNTIME_DEFINITIONS[value].label,
            description: RUNTIME_DEFINITIONS[value].description,
            disabledReason: runtimeConflict(value, language) ? cannotRun : lackOf(value, language),
          }))}
        />
      </div>
      {!isSaved && (
        <Chip {...look} onClick={props.onShowNetwork}>
          <span className="@max-lg/inspector:sr-only">Network: </span>
          {text}
        </Chip>
      )}
    </>
  );
}
