"use client";

import { readDraft, writeDraft } from "@/components/code-editor";
import { Select, toast } from "@/components/ui";
import { isUntouched } from "@/lib/editor/completion/starter";
import { switchLanguage, switchStyle, type LanguageDraft } from "@/lib/editor/step-test/switch-language";
import type { Json } from "@/lib/flow/json";
import { LANGUAGES, type Language } from "@/lib/script/job";
import { LANGUAGE_LABELS } from "@/lib/script/runtimes";
import type { CodeConfig } from "@/lib/steps/code/config";
import { StylePicker } from "./style-picker";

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

export const PICKER = { variant: "ghost", size: "sm", className: "min-w-0" } as const;

interface LanguagePickersProps {
  /** The name under which this browser keeps the code of the other languages. */
  draftId: string;
  config: CodeConfig;
  disabled: boolean;
  onChange(changes: Record<string, Json | undefined>): void;
}

/** Language and Style. */
export function LanguagePickers({ draftId, config, disabled, onChange }: LanguagePickersProps) {
  const { language, code, style, runtime } = config;

  function setLanguage(next: Language) {
    const draft = readDraft(`${draftId}.${next}`);
    const changes = switchLanguage(config, next, draft ? (JSON.parse(draft) as LanguageDraft) : undefined);
    // Code that goes along to the new language needs no draft, which would only go stale.
    const isLeftBehind = changes.code !== code && !isUntouched(code, language, style);
    writeDraft(`${draftId}.${language}`, isLeftBehind ? JSON.stringify({ code, style, runtime }) : undefined);
    onChange(changes);
    if (isLeftBehind)
      toast(`This browser keeps your ${LANGUAGE_LABELS[language]} draft. Switch back to get it.`, { id: "draft" });
  }

  return (
    <>
      <Select
        {...PICKER}
        label="Language"
        value={language}
        options={LANGUAGE_OPTIONS}
        onChange={setLanguage}
        disabled={disabled}
      />
      <StylePicker {...{ style, language, disabled }} onChange={(next) => onChange(switchStyle(config, next))} />
    </>
  );
}
