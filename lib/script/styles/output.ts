import { JS_LANGUAGES } from "../runtimes";
import { defineStyle, MINUTE_MS, SECOND_MS } from "./define-style";

export const output = defineStyle({
  label: "Output",
  description: "input is the previous step's output; assigns output",
  example: "output = input.net * 1.2",
  languages: JS_LANGUAGES,
  names: { input: { description: "The previous step's output", value: ({ scope }) => scope.lastOutput } },
  gives: () => ({
    rule: { variable: "output" },
    description: "Assign the value to `output`.",
    write: (expression) => `output = ${expression}`,
  }),
  features: { withoutBuffer: true },
  time: { defaultMs: 5 * SECOND_MS, capMs: 10 * MINUTE_MS },
  memoryMb: { default: 64, cap: 512 },
});
