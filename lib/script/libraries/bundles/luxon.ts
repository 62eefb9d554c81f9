import * as luxon from "luxon";
import { withDefault } from "../exports";

const main = withDefault(luxon);

export const open = () => main;
