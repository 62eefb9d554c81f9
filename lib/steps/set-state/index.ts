import { Variable } from "lucide";
import { z } from "zod";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { fillObject } from "@/lib/flow/template";
import { defineStep } from "../define-step";
import { field } from "../field";

export const setState = defineStep({
  kind: "set-state",
  label: "Set state",
  description: "Remember values for later steps",
  icon: { shape: Variable, tone: "neutral" },
  group: "Data",
  keywords: ["variable", "store", "assign"],
  isPure: true,
  config: z.object({
    values: field(jsonObjectSchema.default({}), {
      label: "Values",
      control: "template-values",
      help: "Later steps read these from state. The previous output passes through unchanged.",
      placeholder: "{{input.name}}",
    }),
  }),
  reach: () => [],
  summary: ({ values }) => Object.keys(values).join(", ") || "No values yet",
  writes: ({ values }) => Object.keys(values),
  passesOn: true,
  run: ({ config, scope }) => ({ output: scope.lastOutput, wrote: fillObject(config.values, scope) }),
});
