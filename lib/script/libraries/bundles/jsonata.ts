import host from "guest:host";
import compileSync from "jsonata:sync";
import type { open as openAsync } from "./jsonata-async";

/** JSONata can only give a promise, so this runs on a copy that is built without them. */
const evaluate = (expression: string, data: unknown, bindings?: object) =>
  compileSync(expression).evaluate(data, bindings);

const compile = (host.require("jsonata-async") as { open: typeof openAsync }).open().default;
const main = {
  default: Object.assign((...args: Parameters<typeof compile>) => compile(...args), compile, { evaluate }),
  evaluate,
};

export const open = () => main;
