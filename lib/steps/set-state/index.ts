import { Variable } from "lucide";
import { z } from "zod";
import type { Json, JsonObject } from "@/lib/flow/json";
import { approximateBytes, assertFits } from "@/lib/flow/json-size";
import { formatBytes, type SizeLimits } from "@/lib/flow/limits";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { listIn } from "@/lib/flow/state";
import { stepError } from "@/lib/flow/step-error";
import { fillObject } from "@/lib/flow/template";
import { defineStep } from "../define-step";
import { field } from "../field";

function assertAppendable(state: JsonObject, name: string, items: Json, limits: SizeLimits): void {
  if (!Array.isArray(items))
    throw stepError("config", `What is appended to "${name}" must be a list. Put a single item in [ ].`);
  const list = listIn(state, name);
  if (!list) throw stepError("config", `state.${name} is not a list, so nothing can be appended to it.`);
  assertFits(items, limits, `What is appended to "${name}"`);
  if (list.bytes + approximateBytes(items) > limits.outputBytes)
    throw stepError("size", `state.${name} would be larger than the limit of ${formatBytes(limits.outputBytes)}.`);
}

export const setState = defineStep({
  kind: "set-state",
  label: "Set state",
  description: "Remember values for later steps",
  icon: { shape: Variable, tone: "neutral" },
  group: "Data",
  keywords: ["variable", "store", "assign", "append", "collect"],
  isPure: true,
  config: z.object({
    values: field(jsonObjectSchema.default({}), {
      label: "Values",
      control: "template-values",
      help: "Later steps read these from state. The previous output passes through unchanged.",
      placeholder: "{{input.name}}",
    }),
    append: field(jsonObjectSchema.default({}), {
      label: "Append to lists",
      control: "template-values",
      help: "Adds the items of each list to the end of the one in state, as when a loop gathers pages.",
      placeholder: "{{last_output.rows}}",
    }),
  }),
  reach: () => [],
  summary: ({ values, append }) =>
    [...Object.keys(values), ...Object.keys(append).map((name) => `+ ${name}`)].join(", ") || "No values yet",
  writes: ({ values, append }) => Object.keys({ ...values, ...append }),
  passesOn: true,
  run({ config, scope, host }) {
    const wrote = fillObject(config.values, scope);
    if (Object.keys(config.append).length === 0) return { output: scope.lastOutput, wrote };
    const appended = fillObject(config.append, scope);
    for (const [name, items] of Object.entries(appended))
      assertAppendable(Object.hasOwn(wrote, name) ? wrote : scope.state, name, items, host.limits);
    return { output: scope.lastOutput, wrote, appended };
  },
});
