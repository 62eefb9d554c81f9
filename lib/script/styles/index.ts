import type { JsonObject } from "@/lib/flow/json";
import { cached, sharedLazyFields } from "@/lib/flow/lazy";
import type { Language } from "../job";
import { LANGUAGE_LABELS } from "../runtimes";
import type { Style, StyleContext } from "./define-style";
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

// Each is computed when it is first read, since most scripts read one or two.
const withNames = cached(({ names }: Style) =>
  sharedLazyFields<StyleContext, JsonObject>(
    Object.fromEntries(Object.entries(names).map(([name, { value }]) => [name, value])),
  ),
);
const withSent = cached((style: Style) =>
  style.sends ? sharedLazyFields<StyleContext, JsonObject>(style.sends) : withNames(style),
);

/** A script's top-level names. */
export const namesFor = (style: Style, context: StyleContext): JsonObject =>
  withNames(style)({ ...context.scope.pass }, context);

/** The names of a script's job. */
export const sentFor = (style: Style, context: StyleContext): JsonObject =>
  withSent(style)({ ...context.scope.pass }, context);
