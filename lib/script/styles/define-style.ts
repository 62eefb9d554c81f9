import type { RunInfo } from "@/lib/flow/run-info";
import type { Json, JsonObject } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { Features, Language, Runtime, ValueRule } from "../job";

/** What a style makes its names from. */
export interface StyleContext {
  scope: Scope;
  flow: Flow;
  info: RunInfo;
  stepKey: string;
  /** The step's `input` config, filled in. */
  extraInput: JsonObject;
  env: JsonObject;
  connections: JsonObject[];
  timeZone?: string;
}

export interface StyleName {
  description: string;
  value(context: StyleContext): Json;
}

/** How a script gives its value: as a rule, in words, and as a line of code that gives `expression`. */
export interface Giving {
  rule: ValueRule;
  description: string;
  write(expression: string): string;
}

export interface TimeLimits {
  defaultMs: number;
  capMs: number;
  minMs?: number;
  defaultMsOn?: Partial<Record<Runtime, number>>;
  /** The run's `stepTimeoutMs` replaces the default, but is raised to this. */
  runTimeoutMinMs?: number;
  /** The project's script quota caps it too. */
  obeysQuota?: boolean;
}

export interface Style {
  label: string;
  description: string;
  /** One line of a script. */
  example: string;
  pythonExample?: string;
  /** Those whose scripts run in it unchanged. */
  products?: string[];
  languages: readonly Language[];
  names: Record<string, StyleName>;
  /** What a script is sent in place of `names`, where its guest makes the names or the arguments from that. */
  sends?: Record<string, StyleName["value"]>;
  /** One of `names`, whose fields are top-level names too. */
  spread?: string;
  gives(language: Language, each?: boolean): Giving;
  /** What a new step holds, where a list of the names would not teach the style. */
  starter?(language: Language): string;
  /** With no value, the output is `last_output` and not `null`. */
  passesThrough?: boolean;
  time: TimeLimits;
  memoryMb: { default: number; cap: number };
  /** `fetch` here means that it is defined even with the network off, and answers 403. */
  features?: Features;
  defaultAction?: "continue";
  defaultCollections?: string[];
}

export const defineStyle = (style: Style): Style => style;

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;

export const byReturning: Giving = {
  rule: { returns: true },
  description: "Give the value with a top-level `return`.",
  write: (expression) => `return ${expression}`,
};

export const byPrinting = (language: Language): Giving => ({
  rule: { prints: true },
  description: "Print the value. It is parsed if it is JSON.",
  write: (expression) =>
    language === "python"
      ? `import json\nprint(json.dumps(${expression}))`
      : `console.log(JSON.stringify(${expression}))`,
});
