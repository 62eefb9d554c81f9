import { LANGUAGES } from "../job";
import { byPrinting, byReturning, defineStyle, SECOND_MS } from "./define-style";
import { longRunning, theVariableMap } from "./variables";

export const parameters = defineStyle({
  label: "Parameters",
  description: "Reads parameters; returns, or in Python prints",
  example: "return parameters.net * 1.2",
  pythonExample: 'print(parameters["net"] * 1.2)',
  languages: LANGUAGES,
  names: { parameters: theVariableMap },
  gives: (language) => (language === "python" ? byPrinting(language) : byReturning),
  time: { ...longRunning, runTimeoutMinMs: 30 * SECOND_MS },
  memoryMb: { default: 256, cap: 512 },
  features: { fetch: true },
  defaultAction: "continue",
});
