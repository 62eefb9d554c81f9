import * as fp from "date-fns/fp";
import { lastName, pick, withDefault } from "../exports";

const main = withDefault(fp);

export const open = (specifier: string) => (specifier === "date-fns/fp" ? main : pick(fp, lastName(specifier)));
