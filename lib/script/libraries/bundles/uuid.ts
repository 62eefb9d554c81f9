import * as uuid from "uuid";
import { withDefault } from "../exports";

const main = withDefault(uuid);

export const open = () => main;
