import * as library from "fast-xml-parser";
import { withDefault } from "../exports";

const main = withDefault(library);

export const open = () => main;
