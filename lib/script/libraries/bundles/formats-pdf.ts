import * as main from "@/lib/formats/pdf";

export const open = () => main;
