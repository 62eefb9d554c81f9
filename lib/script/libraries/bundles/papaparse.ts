import Papa from "papaparse";
import { withDefault } from "../exports";

const main = withDefault(Papa);

export const open = () => main;
