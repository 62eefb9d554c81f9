import { stepOutputs } from "@/lib/flow/scope";
import { LANGUAGES } from "../job";
import { defineStyle, SECOND_MS } from "./define-style";

export const transform = defineStyle({
  label: "Transform",
  description: "Reads input, last_output and state; assigns result",
  example: "result = last_output.net * 1.2",
  pythonExample: 'result = last_output["net"] * 1.2',
  languages: LANGUAGES,
  names: {
    input: { description: "The run's input", value: ({ scope }) => scope.input },
    last_output: { description: "The previous step's output", value: ({ scope }) => scope.lastOutput },
    state: { description: "What Set state steps wrote", value: ({ scope }) => scope.state },
    event: { description: "The request: method, body, headers, query, params", value: ({ scope }) => scope.event },
    steps: { description: "The outputs of earlier steps, by key", value: ({ scope }) => stepOutputs(scope) },
    vars: { description: "The flow's variables", value: ({ scope }) => scope.vars },
  },
  gives: (language) => ({
    rule: { returns: language !== "python", variable: "result" },
    description: "Assign the value to `result`.",
    write: (expression) => `result = ${expression}`,
  }),
  passesThrough: true,
  time: { defaultMs: 20 * SECOND_MS, capMs: 20 * SECOND_MS },
  memoryMb: { default: 256, cap: 512 },
});
