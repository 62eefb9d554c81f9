import fp from "lodash/fp";
import { lastName, pick, withDefault } from "../exports";

const main = withDefault(fp);

export const open = (specifier: string) => (lastName(specifier) === "fp" ? main : pick(fp, lastName(specifier)));
