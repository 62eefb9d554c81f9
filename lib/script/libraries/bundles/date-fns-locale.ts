import * as locales from "date-fns/locale";
import { lastName, pick, withDefault } from "../exports";

const main = withDefault(locales);

/** The module `en-GB` exports `enGB`, and `be-tarask` exports `beTarask`. */
const exportName = (tag: string) => tag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

export const open = (specifier: string) =>
  specifier === "date-fns/locale" ? main : pick(locales, exportName(lastName(specifier)));
