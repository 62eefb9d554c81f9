import type { JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import type { Language } from "../job";
import { LANGUAGE_LABELS } from "../runtimes";
import type { Style, StyleContext, StyleName } from "./define-style";
import { byArguments } from "./arguments";
import { n8n } from "./n8n";
import { main } from "./main";
import { output } from "./output";
import { parameters } from "./parameters";
import { print } from "./print";
import { script } from "./script";
import { transform } from "./transform";
import { variables } from "./variables";

export const STYLES = { transform, n8n, arguments: byArguments, output, main, script, variables, parameters, print };

export type StyleId = keyof typeof STYLES;
export const STYLE_IDS = Object.keys(STYLES) as [StyleId, ...StyleId[]];

/** Why the style does not fit the language, or `undefined` if it does. */
export function styleConflict(style: StyleId, language: Language): string | undefined {
  if (STYLES[style].languages.includes(language)) return undefined;
  const fitting = STYLE_IDS.filter((id) => STYLES[id].languages.includes(language)).map((id) => `"${id}"`);
  return `The style "${style}" cannot run ${LANGUAGE_LABELS[language]}. Use one of ${fitting.join(", ")}.`;
}

type Values = [name: string, value: StyleName["value"]][];

/** Each is computed when it is first read, since most scripts read one or two. */
function computed(values: Values, context: StyleContext): JsonObject {
  const names: JsonObject = { ...context.scope.pass };
  for (const [name, value] of values)
    Object.defineProperty(names, name, { enumerable: true, get: lazy(() => value(context)) });
  return names;
}

/** A script's top-level names. */
export const namesFor = (style: Style, context: StyleContext): JsonObject =>
  computed(
    Object.entries(style.names).map(([name, { value }]) => [name, value]),
    context,
  );

/** The names of a script's job. */
export const sentFor = (style: Style, context: StyleContext): JsonObject =>
  style.sends ? computed(Object.entries(style.sends), context) : namesFor(style, context);
