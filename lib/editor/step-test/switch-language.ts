import type { Json } from "@/lib/flow/json";
import type { Language } from "@/lib/script/job";
import { runtimeConflict } from "@/lib/script/runtimes";
import { styleConflict, type StyleId } from "@/lib/script/styles";
import type { CodeConfig } from "@/lib/steps/code/config";
import { isUntouched, starterCode } from "../completion/starter";

type Changes = Record<string, Json | undefined>;

/** What a step had in a language that it was switched away from. */
export type LanguageDraft = Pick<CodeConfig, "code" | "style" | "runtime">;

/** The changes that put a step in another language: its draft there if it has one, and settings that can run it. */
export function switchLanguage(config: CodeConfig, language: Language, draft?: LanguageDraft): Changes {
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
