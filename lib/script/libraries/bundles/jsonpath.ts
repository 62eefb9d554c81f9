import jsonpath from "jsonpath";
import { withDefault } from "../exports";

// They are methods of one instance, so they must be bound to be imported by name.
const METHODS = ["query", "paths", "nodes", "value", "parent", "apply", "parse", "stringify"] as const;
const bound = Object.fromEntries(METHODS.map((name) => [name, jsonpath[name].bind(jsonpath)]));
const main = withDefault({ ...jsonpath, ...bound }, jsonpath);

export const open = () => main;
