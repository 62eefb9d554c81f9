import * as zod from "zod";
import { type Exports, withDefault } from "../exports";

const [main, locales] = [withDefault(zod, zod.z), withDefault(zod.locales)];
const modules: Record<string, Exports> = {
  zod: main,
  "zod/v4": main,
  "zod/v4/core": withDefault(zod.core),
  "zod/locales": locales,
  "zod/v4/locales": locales,
};

export const open = (specifier: string) => modules[specifier];
