import { library } from "@/lib/script/n8n/library";
import { withDefault } from "../exports";

const main = withDefault(library);

export const open = () => main;
