import slugify from "slugify";
import { withDefault } from "../exports";

const main = withDefault({ slugify, extend: slugify.extend }, slugify);

export const open = () => main;
