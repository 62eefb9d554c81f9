import * as main from "@/lib/formats/workbook";

export const open = () => main;
