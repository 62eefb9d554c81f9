import lodash from "lodash";
import { lastName, pick, withDefault } from "../exports";

const main = withDefault(lodash);

export const open = (specifier: string) =>
  lastName(specifier) === "lodash" ? main : pick(lodash, lastName(specifier));
