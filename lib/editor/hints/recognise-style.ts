import { variableMap } from "@/lib/flow/scope";
import type { Language } from "@/lib/script/job";
import { STYLE_IDS, STYLES, type StyleId } from "@/lib/script/styles";
import { contains, type Analysis } from "../completion/analysis";
import { isForEach, isForN8n } from "./recognise-n8n";
import { sureness } from "./giving";
import type { HintRule } from "./hint";
import { isForArguments } from "./recognise-arguments";
import { freeNames, printCalls, stringifyCalls, undefinedName } from "./script-facts";

/** Those that are known by their names and by how they give their value. The others have signs of their own. */
const PLAIN_STYLES = STYLE_IDS.filter((id) => !STYLES[id].sends);
const STYLE_NAMES = new Set(PLAIN_STYLES.flatMap((id) => Object.keys(STYLES[id].names)));

/**
 * The style that a script was written for, which is `style` unless another fits better.
 * `variables` are the entries of the variable map that it is known to need as top-level names.
 */
export function styleOf(script: Analysis, language: Language, style: StyleId, variables: string[] = []): StyleId {
  const isVariable = (name: string) => variables.includes(name);
  const needs = [...freeNames(script)].filter((name) => STYLE_NAMES.has(name) || isVariable(name));
  const hasNames = (id: StyleId) =>
    needs.every((name) => Object.hasOwn(STYLES[id].names, name) || (STYLES[id].spread && isVariable(name)));

  const isPlain = needs.length === 0 && !STYLES[style].spread;
  if (language !== "python" && isForN8n(script, isPlain)) return "n8n";
  if (needs.length === 0 && isForArguments(script, language, style)) return "arguments";

  // Printing is how a script gives its value only if it prints JSON, or its names or its step say so.
  const printsJson = printCalls(script).some((call) => stringifyCalls(script).some((inner) => contains(call, inner)));
  function fit(id: StyleId) {
    const { rule } = STYLES[id].gives(language);
    if (id === style) return rule.prints && printCalls(script).length > 0 ? Infinity : sureness(script, rule);
    return rule.prints && !printsJson && hasNames(style) ? 0 : sureness(script, rule);
  }
  const candidates = [style, ...PLAIN_STYLES].filter((id) => STYLES[id].languages.includes(language) && hasNames(id));
  const fits = candidates.map(fit);
  return candidates[fits.indexOf(Math.max(...fits))] ?? style;
}

/** The settings that run a script in the style that it was written for. */
export const settingsForStyle = (script: Analysis, style: StyleId) => ({
  style,
  ...(style === "n8n" && isForEach(script) && { each: true }),
});

export const otherStyle: HintRule = ({ script, config, record, scope }) => {
  // A variable counts only once it has been missed, since a global such as `sum` may share its name.
  const missed = undefinedName(record.error?.message) ?? "";
  const needed = Object.hasOwn(variableMap(scope), missed) ? [missed] : [];
  const written = styleOf(script, config.language, config.style, needed);
  // A run can show what the source does not, such as that `main` was not meant for the context.
  const style =
    written === config.style && record.error?.message.includes('the style "arguments"') ? "arguments" : written;
  if (style === config.style) return [];
  const { label, description, products, sends } = STYLES[style];
  // Only these have signs that point to a product.
  const kind = products && sends ? `from ${products.join(" or ")}` : `in the ${label} style`;
  return [
    {
      message: `This looks like a script ${kind}. ${description}.`,
      fix: { label: `Switch to ${label}`, config: { each: undefined, ...settingsForStyle(script, style) } },
    },
  ];
};
