import * as zod from "zod/mini";
import { withDefault } from "../exports";

const main = withDefault(zod, zod.z);

export const open = () => main;
