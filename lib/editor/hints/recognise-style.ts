import { variableMap } from "@/lib/flow/scope";
import { STYLE_IDS, STYLES, type StyleId } from "@/lib/script/styles";
import { contains } from "../completion/analysis";
import type { HintRule, Tested } from "./hint";
import { freeNames, givesValue, printCalls, stringifyCalls, undefinedName } from "./script-facts";

const STYLE_NAMES = new Set(STYLE_IDS.flatMap((id) => Object.keys(STYLES[id].names)));

/** The style that a script was written for, when that is not the step's. */
function recogniseStyle({ script, config: { style, language }, record, scope }: Tested): StyleId | undefined {
  const variables = variableMap(scope);
  const missed = undefinedName(record.error?.message);
  // A variable counts only once it has been missed, since a global such as `sum` may share its name.
  const needs = [...freeNames(script)].filter(
    (name) => STYLE_NAMES.has(name) || (name === missed && Object.hasOwn(variables, name)),
  );
  const hasNames = (id: StyleId) =>
    needs.every(
      (name) => Object.hasOwn(STYLES[id].names, name) || (STYLES[id].spread && Object.hasOwn(variables, name)),
    );
  const gives = (id: StyleId) => givesValue(script, STYLES[id].gives(language).rule);
  if (hasNames(style) && gives(style)) return undefined;

  // Any script may log. Printing is how it gives its value only if it prints JSON, or its names say so.
  const printsJson = printCalls(script).some((call) => stringifyCalls(script).some((inner) => contains(call, inner)));
  const isMeant = (id: StyleId) => !STYLES[id].gives(language).rule.prints || printsJson || !hasNames(style);
  const candidates = STYLE_IDS.filter((id) => id !== style && STYLES[id].languages.includes(language) && hasNames(id));
  return candidates.find((id) => gives(id) && isMeant(id)) ?? (hasNames(style) ? undefined : candidates[0]);
}

export const otherStyle: HintRule = (tested) => {
  const style = recogniseStyle(tested);
  if (!style) return [];
  const { label, description } = STYLES[style];
  return [
    {
      message: `This looks like a script in the ${label} style. ${description}.`,
      fix: { label: `Switch to ${label}`, config: { style } },
    },
  ];
};
