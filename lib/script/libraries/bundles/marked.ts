import * as library from "marked";
import { withDefault } from "../exports";

const main = withDefault(library);

export const open = () => main;
