import validator from "validator";
import { type Exports, lastName, pick, withDefault } from "../exports";

const main: Exports = withDefault(validator);

export function open(specifier: string) {
  if (specifier === "validator") return main;
  const name = lastName(specifier);
  const exports = pick(validator, name);
  // Such as `locales` of `validator/lib/isMobilePhone`.
  return exports && { ...exports, locales: main[name === "isIBAN" ? "ibanLocales" : `${name}Locales`] };
}
