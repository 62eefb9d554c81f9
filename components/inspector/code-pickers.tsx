"use client";

import { Globe, GlobeLock, GlobeOff } from "lucide-react";
import { readDraft, writeDraft } from "@/components/code-editor";
import { useEditor } from "@/components/editor/editor-context";
import { Chip, plural, Select, toast } from "@/components/ui";
import { updateConfig } from "@/lib/editor";
import { isUntouched } from "@/lib/editor/completion/starter";
import { switchLanguage, switchStyle, type LanguageDraft } from "@/lib/editor/testing-state/switch-language";
import type { Json } from "@/lib/flow/json";
import { LANGUAGES, RUNTIMES, type Language } from "@/lib/script/job";
import { defaultRuntime, LANGUAGE_LABELS, RUNTIME_DEFINITIONS, runtimeConflict } from "@/lib/script/runtimes";
import { STYLE_IDS, STYLES, styleConflict } from "@/lib/script/styles";
import { runtimeOf, type CodeConfig } from "@/lib/steps/code/config";

const LANGUAGE_NOTES: Record<Language, string> = {
  javascript: "With lodash, date-fns, zod and more to import",
  typescript: "The same, with types. They are not checked before a run",
  python: "With the standard library. Objects are plain dicts",
};

const LANGUAGE_OPTIONS = LANGUAGES.map((value) => ({
  value,
  label: LANGUAGE_LABELS[value],
  description: LANGUAGE_NOTES[value],
}));

function networkLook(config: CodeConfig) {
  const access = config.networkAccess;
  // The setting applies to neither of these.
  if (runtimeOf(config) === "pyodide") return { text: "off", icon: <GlobeOff /> };
  if (runtimeOf(config) === "daytona") return { text: "not limited", icon: <Globe />, tone: "warning" as const };
  if (access === "on") return { text: "on", icon: <Globe />, tone: "warning" as const };
  if (access === "off") return { text: "off", icon: <GlobeOff /> };
  return { text: plural(access.allowedHostnames.length, "host"), icon: <GlobeLock />, tone: "accent" as const };
}

export function CodePickers(props: { stepKey: string; config: CodeConfig; onShowNetwork(): void }) {
  const { stepKey, config } = props;
  const { language, code, style, runtime } = config;
  const editor = useEditor();
  const change = (changes: Record<string, Json | undefined>) =>
    editor.edit((flow) => updateConfig(flow, stepKey, changes));
  const cannotRun = `Cannot run ${LANGUAGE_LABELS[language]}`;
  // A saved script brings its own language, style and hosts.
  const isSaved = config.scriptId != null;
  const { text, ...look } = networkLook(config);

  function setLanguage(next: Language) {
    const draftId = (of: Language) => `${editor.store.getState().flowId}.${stepKey}.${of}`;
    const draft = readDraft(draftId(next));
    const changes = switchLanguage(config, next, draft ? (JSON.parse(draft) as LanguageDraft) : undefined);
    // Code that goes along to the new language needs no draft, which would only go stale.
    const isLeftBehind = changes.code !== code && !isUntouched(code, language, style);
    writeDraft(draftId(language), isLeftBehind ? JSON.stringify({ code, style, runtime }) : undefined);
    change(changes);
    if (isLeftBehind)
      toast(`This browser keeps your ${LANGUAGE_LABELS[language]} draft. Switch back to get it.`, { id: "draft" });
  }

  const common = { variant: "ghost", size: "sm", className: "min-w-0" } as const;
  return (
    <>
      <div className="flex min-w-0">
        <Select
          {...common}
          label="Language"
          value={language}
          options={LANGUAGE_OPTIONS}
          onChange={setLanguage}
          disabled={isSaved}
        />
        <Select
          {...common}
          label="Style"
          value={style}
          disabled={isSaved}
          onChange={(next) => change(switchStyle(config, next))}
          options={STYLE_IDS.map((value) => ({
            value,
            label: STYLES[value].label,
            description: STYLES[value].description,
            disabledReason: styleConflict(value, language) && cannotRun,
          }))}
        />
        <Select
          {...common}
          label="Runtime"
          value={runtimeOf(config)}
          onChange={(next) => change({ runtime: next === defaultRuntime(language) ? undefined : next })}
          options={RUNTIMES.map((value) => ({
            value,
            label: RUNTIME_DEFINITIONS[value].label,
            description: RUNTIME_DEFINITIONS[value].description,
            disabledReason: runtimeConflict(value, language) && cannotRun,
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
