import jsonata from "jsonata";

const main = { default: jsonata };

export const open = () => main;
