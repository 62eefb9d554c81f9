import * as dateFns from "date-fns";
import * as constants from "date-fns/constants";
import { type Exports, lastName, pick, withDefault } from "../exports";

const modules: Record<string, Exports> = {
  "date-fns": withDefault(dateFns),
  "date-fns/constants": withDefault(constants),
};

export function open(specifier: string) {
  if (Object.hasOwn(modules, specifier)) return modules[specifier];
  const exports = pick(dateFns, lastName(specifier));
  // Some modules export more than one name, as `date-fns/format` does `formatDate`.
  return exports && { ...modules["date-fns"], ...exports };
}
