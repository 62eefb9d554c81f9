import { isTrigger } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import { JS_LANGUAGES } from "../runtimes";
import { defineStyle, SECOND_MS, type StyleContext } from "./define-style";

const keyedBy = (field: string, items: JsonObject[]): JsonObject =>
  Object.fromEntries(items.map((item) => [String(item[field]), item]));

/** The data of `context`. The guest adds its methods, `utils`, and each step under its key. */
function contextData({ scope, flow, info, stepKey, connections }: StyleContext): JsonObject {
  const { body = null, headers = {}, query = {}, params = {} } = scope.event;
  return {
    workflowId: info.flowId,
    stepId: stepKey,
    executionId: info.runId,
    timestamp: info.startedAt,
    environment: info.environment,
    steps: scope.ancestors
      .filter(({ step }) => !isTrigger(step))
      .map(({ step, record }, index) => ({
        id: step.key,
        name: step.name ?? step.key,
        reference: step.key,
        index,
        body: record.output,
      })),
    trigger: scope.hasRequest ? { body, headers, query, params } : null,
    variables: scope.vars,
    variableConfigs: keyedBy("name", (flow.variables ?? []) as JsonObject[]),
    connections: keyedBy("name", connections),
    connectionsById: keyedBy("id", connections),
    connectionList: connections,
  };
}

export const main = defineStyle({
  label: "Main",
  description: "Reads context; returns from main()",
  example: "function main() { return context.trigger.body }",
  languages: JS_LANGUAGES,
  names: { context: { description: "The run: its steps, trigger, variables and connections", value: contextData } },
  gives: () => ({
    rule: { returns: true, entry: "main" },
    description: "Return the value from `main()`.",
    write: (expression) => `async function main() {\n  return ${expression.replaceAll("\n", "\n  ")}\n}`,
  }),
  time: { defaultMs: 5 * SECOND_MS, capMs: 30 * SECOND_MS },
  memoryMb: { default: 128, cap: 512 },
  features: { context: true },
});
