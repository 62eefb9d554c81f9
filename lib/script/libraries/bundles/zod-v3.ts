import * as zod from "zod/v3";
import { withDefault } from "../exports";

const main = withDefault(zod, zod.z);

export const open = () => main;
