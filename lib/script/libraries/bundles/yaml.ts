import * as library from "yaml";
import { withDefault } from "../exports";

const main = withDefault(library);

export const open = () => main;
