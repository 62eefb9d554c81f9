import * as main from "@/lib/formats/markup";

export const open = () => main;
