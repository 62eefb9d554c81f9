import * as main from "@/lib/formats";

export const open = () => main;
