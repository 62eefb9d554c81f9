import * as dateFns from "date-fns";
import * as constants from "date-fns/constants";
import { type Exports, lastName, pick, withDefault } from "../exports";

const modules: Record<string, Exports> = {
  "date-fns": withDefault(dateFns),
  "date-fns/constants": withDefault(constants),
};

export const open = (specifier: string) => modules[specifier] ?? pick(dateFns, lastName(specifier));
