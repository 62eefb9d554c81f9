import { LANGUAGES } from "../job";
import { byPrinting, defineStyle } from "./define-style";
import { longRunning, theVariableMap } from "./variables";

export const print = defineStyle({
  label: "Print",
  description: "Each variable is a top-level name; prints its value",
  example: "console.log(net * 1.2)",
  pythonExample: "print(net * 1.2)",
  languages: LANGUAGES,
  names: { input: theVariableMap },
  spread: "input",
  gives: byPrinting,
  time: longRunning,
  memoryMb: { default: 256, cap: 512 },
  features: { fetch: true },
  defaultAction: "continue",
});
