import type { Language } from "@/lib/script/job";
import { LANGUAGE_LABELS, runtimeConflict } from "@/lib/script/runtimes";
import { styleConflict } from "@/lib/script/styles";
import type { CodeConfig } from "@/lib/steps/code/config";
import { analyse } from "../completion/analyse";
import type { Analysis } from "../completion/analysis";
import type { HintRule } from "./hint";
import { settingsForStyle, styleOf } from "./recognise-style";
import { freeNames, undefinedName } from "./script-facts";

/** Short scripts often parse as both languages. These names tell them apart. */
const PYTHON_NAMES = "print len sum str int float dict list range sorted round min max None True False".split(" ");
const JAVASCRIPT_NAMES = "console JSON Math Object Array Number String Date undefined".split(" ");
const SIGNS_OF_TYPES = ["TypeAnnotation", "TypeName", "TypeDefinition", "EnumDeclaration", "Privacy"];

export const faultsIn = (script: Analysis): number => script.all("⚠").length;

const hasTypes = (script: Analysis) =>
  SIGNS_OF_TYPES.some((type) => script.all(type).length > 0) ||
  script.all("PostfixExpression").some((node) => script.textOf(node).endsWith("!"));

/** The language that code is written in, with its analysis as that. It is `likely` where nothing tells them apart. */
export function languageOf(code: string, likely: Language): { language: Language; script: Analysis } {
  const [js, python] = [analyse(code, "typescript"), analyse(code, "python")];
  const free = freeNames(js);
  const uses = (names: string[]) => Number(names.some((name) => free.has(name)));
  const lead = faultsIn(js) - faultsIn(python) || uses(PYTHON_NAMES) - uses(JAVASCRIPT_NAMES);
  if (lead > 0 || (lead === 0 && likely === "python")) return { language: "python", script: python };
  return { language: likely === "typescript" || hasTypes(js) ? "typescript" : "javascript", script: js };
}

/** The settings that run a step's code as it is, when that is plainly in another language than the step's. */
export function settingsForCode({ code, language: set, style, runtime }: CodeConfig) {
  const { language, script } = languageOf(code, set);
  // Half-typed code has faults in any language. A long script is allowed one, for syntax that our parser lacks.
  if (language === set || faultsIn(script) > code.split("\n").length / 20) return undefined;
  return {
    language,
    ...settingsForStyle(script, styleOf(script, language, styleConflict(style, language) ? "transform" : style)),
    runtime: runtime && runtimeConflict(runtime, language) ? undefined : runtime,
  };
}

export const otherLanguage: HintRule = ({ config, record: { error } }) => {
  const missed = undefinedName(error?.message) ?? "";
  const isSuspect = error?.reason === "syntax" || [...PYTHON_NAMES, ...JAVASCRIPT_NAMES].includes(missed);
  const settings = isSuspect && settingsForCode(config);
  if (!settings) return [];
  const label = LANGUAGE_LABELS[settings.language];
  return [
    {
      message: `This looks like ${label}, and the step runs ${LANGUAGE_LABELS[config.language]}.`,
      fix: { label: `Switch to ${label}`, config: settings },
    },
  ];
};
