import { variableMap } from "@/lib/flow/scope";
import type { Language } from "@/lib/script/job";
import { STYLE_IDS, STYLES, type StyleId } from "@/lib/script/styles";
import { contains, type Analysis } from "../completion/analysis";
import { sureness } from "./giving";
import type { HintRule } from "./hint";
import { freeNames, printCalls, stringifyCalls, undefinedName } from "./script-facts";

const STYLE_NAMES = new Set(STYLE_IDS.flatMap((id) => Object.keys(STYLES[id].names)));

/**
 * The style that a script was written for, which is `style` unless another fits better.
 * `variables` are the entries of the variable map that it is known to need as top-level names.
 */
export function styleOf(script: Analysis, language: Language, style: StyleId, variables: string[] = []): StyleId {
  const isVariable = (name: string) => variables.includes(name);
  const needs = [...freeNames(script)].filter((name) => STYLE_NAMES.has(name) || isVariable(name));
  const hasNames = (id: StyleId) =>
    needs.every((name) => Object.hasOwn(STYLES[id].names, name) || (STYLES[id].spread && isVariable(name)));

  // Printing is how a script gives its value only if it prints JSON, or its names or its step say so.
  const printsJson = printCalls(script).some((call) => stringifyCalls(script).some((inner) => contains(call, inner)));
  function fit(id: StyleId) {
    const { rule } = STYLES[id].gives(language);
    if (id === style) return rule.prints && printCalls(script).length > 0 ? Infinity : sureness(script, rule);
    return rule.prints && !printsJson && hasNames(style) ? 0 : sureness(script, rule);
  }
  const candidates = [style, ...STYLE_IDS].filter((id) => STYLES[id].languages.includes(language) && hasNames(id));
  const fits = candidates.map(fit);
  return candidates[fits.indexOf(Math.max(...fits))] ?? style;
}

export const otherStyle: HintRule = ({ script, config, record, scope }) => {
  // A variable counts only once it has been missed, since a global such as `sum` may share its name.
  const missed = undefinedName(record.error?.message) ?? "";
  const needed = Object.hasOwn(variableMap(scope), missed) ? [missed] : [];
  const style = styleOf(script, config.language, config.style, needed);
  if (style === config.style) return [];
  const { label, description } = STYLES[style];
  return [
    {
      message: `This looks like a script in the ${label} style. ${description}.`,
      fix: { label: `Switch to ${label}`, config: { style } },
    },
  ];
};
