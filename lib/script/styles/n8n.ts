import type { JsonObject } from "@/lib/flow/json";
import { cached, sharedLazyFields } from "@/lib/flow/lazy";
import { N8N_DATA, PLAIN_NAMES } from "../n8n/data";
import { toItems } from "../n8n/items";
import { itemsByLabel, previousStep, routingOf, stepData } from "../n8n/steps";
import { JS_LANGUAGES } from "../runtimes";
import { defineStyle, MINUTE_MS, type StyleContext, type StyleName } from "./define-style";

const itemsIn = ({ scope }: StyleContext) => toItems(scope.lastOutput);

const names = {
  items: { description: "The previous step's output, as a list of {json, binary}", value: itemsIn },
  $json: { description: "The current item's data", value: (context) => itemsIn(context)[0]?.json ?? {} },
  $binary: { description: "The current item's files", value: (context) => itemsIn(context)[0]?.binary ?? {} },
  $node: {
    description: "Earlier steps by name, each with its item at the current position",
    value: (context) => Object.fromEntries(itemsByLabel(context).map(({ label, items }) => [label, items[0] ?? {}])),
  },
  $vars: { description: "The flow's variables", value: ({ scope }) => scope.vars },
  $env: { description: "The public variables that the step lists", value: ({ env }) => env },
  $execution: {
    description: "The run's id, and its mode: test or production",
    value: ({ info }) => ({ id: info.runId, mode: info.environment }),
  },
  $workflow: {
    description: "The flow's id and name, and whether a published version runs",
    value: ({ flow, info }) => ({ id: info.flowId, name: flow.name, active: info.version !== null }),
  },
  $prevNode: { description: "The previous step's name", value: previousStep },
  $runIndex: {
    description:
      "The pass of the loop around the step, or 0. A script that runs for several edges counts on from there.",
    value: ({ scope }) => scope.pass?.index ?? 0,
  },
} satisfies Record<string, StyleName>;

const stepDataOf = cached((context: StyleContext) => stepData(context));

const withData = sharedLazyFields<StyleContext, JsonObject>({
  ...Object.fromEntries(PLAIN_NAMES.map((name) => [name, names[name].value])),
  items: itemsIn,
  count: (context) => itemsIn(context).length,
  routing: routingOf,
  steps: (context) => stepDataOf(context).steps,
  aliases: (context) => stepDataOf(context).aliases,
  stepKey: ({ stepKey }) => stepKey,
  timeZone: ({ timeZone }) => timeZone ?? "UTC",
});

export const n8n = defineStyle({
  label: "n8n",
  description: "Reads $input and $json; returns items",
  example: "return items.filter((i) => i.json.paid)",
  products: ["n8n"],
  languages: JS_LANGUAGES,
  names,
  sends: { [N8N_DATA]: (context) => withData({}, context) },
  gives: (_language, each) => ({
    rule: { returns: true, items: each ? "each" : "all" },
    description: each ? "Give the item with a top-level `return`." : "Give the items with a top-level `return`.",
    write: (expression) => `return ${expression}`,
  }),
  starter: () => `// $input.all()  The previous step's output, as items: [{ json: { … } }]
// $json         The current item's data
// $("Name")     An earlier step's items
// Give the items with a top-level \`return\`.

return $input.all()
`,
  time: { defaultMs: MINUTE_MS, capMs: 10 * MINUTE_MS },
  memoryMb: { default: 256, cap: 512 },
  features: { fetch: true },
});
