import * as library from "cheerio";
import { withDefault } from "../exports";

const main = withDefault(library);

export const open = () => main;
