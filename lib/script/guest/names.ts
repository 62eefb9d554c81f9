import { isJsonObject, type JsonObject } from "@/lib/flow/json";
import { YIELDING_GLOBALS } from "@/lib/script/library-catalog";
import type { Parameter } from "@/lib/script/signature";
import { createContext } from "./context";
import { argumentsByName, contextArgument } from "./entry-arguments";
import type { RunSettings } from "./protocol";
import { defineHidden } from "./web/define";

/** Call it after every other global is in place, so that data cannot hide one. Returns what gives the entry's arguments. */
export function defineNames(
  names: JsonObject,
  { spread, features, value }: Pick<RunSettings, "spread" | "features" | "value">,
): (parameters?: Parameter[]) => unknown[] {
  const context = features.context ? createContext(isJsonObject(names.context) ? names.context : {}) : undefined;
  defineHidden(globalThis, context ? { ...names, context } : names);
  // Strict code may assign only to a name that exists.
  if (value.variable) defineHidden(globalThis, { [value.variable]: undefined });

  const fields = spread === undefined ? undefined : names[spread];
  if (isJsonObject(fields))
    for (const name of Object.keys(fields))
      if (!(name in globalThis) || YIELDING_GLOBALS.includes(name)) Reflect.set(globalThis, name, fields[name]);
  if (value.byName) return (parameters) => argumentsByName(names, parameters);
  return (parameters) => (context ? contextArgument(context, parameters) : []);
}
