import type { Json } from "@/lib/flow/json";
import type { Language } from "@/lib/script/job";
import { runtimeConflict } from "@/lib/script/runtimes";
import { styleConflict, type StyleId } from "@/lib/script/styles";
import type { CodeConfig } from "@/lib/steps/code/config";
import { isUntouched, starterCode } from "../completion/starter";
import { MAX_ANALYSED_CHARS } from "../hints";
import { settingsForCode } from "../hints/recognise-language";

type Changes = Record<string, Json | undefined>;

/** What a step had in a language that it was switched away from. */
export type LanguageDraft = Pick<CodeConfig, "code" | "style" | "runtime">;

/**
 * The changes that put a step in another language, with settings that can run it. Code that is already written in that
 * language stays. Otherwise its draft there comes back, if it has one.
 */
export function switchLanguage(config: CodeConfig, language: Language, draft?: LanguageDraft): Changes {
  const fitting = config.code.length > MAX_ANALYSED_CHARS ? undefined : settingsForCode(config);
  if (fitting && (fitting.language === "python") === (language === "python"))
    return { ...fitting, language, code: config.code };
  const kept = draft ?? config;
  const style = styleConflict(kept.style, language) ? "transform" : kept.style;
  const runtime = kept.runtime && runtimeConflict(kept.runtime, language) ? undefined : kept.runtime;
  const isRelated = ![config.language, language].includes("python");
  return { language, style, runtime, code: draft?.code ?? (isRelated ? config.code : starterCode(language, style)) };
}

/** Starter comments follow the style, and anything that a person wrote stays. */
export const switchStyle = (config: CodeConfig, style: StyleId): Changes => ({
  style,
  ...(isUntouched(config.code, config.language, config.style) && { code: starterCode(config.language, style) }),
});
