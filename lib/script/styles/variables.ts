import { variableMap } from "@/lib/flow/scope";
import { JS_LANGUAGES } from "../runtimes";
import { byReturning, defineStyle, MINUTE_MS, SECOND_MS, type StyleName, type TimeLimits } from "./define-style";

export const theVariableMap: StyleName = {
  description: "The variable map: the input's fields, state, and earlier outputs",
  value: ({ scope }) => variableMap(scope),
};

export const longRunning: TimeLimits = { defaultMs: 5 * MINUTE_MS, capMs: 10 * MINUTE_MS, runTimeoutMinMs: 0 };

export const variables = defineStyle({
  label: "Variables",
  description: "Each variable is a top-level name; returns",
  example: "return net * 1.2",
  products: ["Runtype"],
  languages: JS_LANGUAGES,
  names: { input: theVariableMap },
  spread: "input",
  gives: () => byReturning,
  time: { ...longRunning, defaultMsOn: { quickjs: 5 * SECOND_MS } },
  memoryMb: { default: 128, cap: 512 },
  features: { fetch: true, helperGlobals: true },
  defaultAction: "continue",
});
