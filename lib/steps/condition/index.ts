import { Split } from "lucide";
import { z } from "zod";
import { defineStep } from "../define-step";
import { field } from "../field";
import { requireText } from "../problems";
import { holds } from "../run-script";

export const condition = defineStep({
  kind: "condition",
  label: "Condition",
  description: "Take one of two branches",
  icon: { shape: Split, tone: "warning" },
  group: "Logic",
  keywords: ["if", "else", "branch", "filter", "check", "compare", "decide"],
  config: z.object({
    expression: field(z.string().default(""), {
      label: "Condition",
      control: "javascript",
      help: "A JavaScript expression. The previous output leaves by the true or the false port.",
      placeholder: "input.total > 100",
    }),
  }),
  ports: () => ["true", "false"],
  reach: () => [],
  summary: ({ expression }) => expression || "No condition yet",
  check: ({ expression }) => requireText(expression, "expression", "Write the condition."),
  passesOn: true,
  run: async (context) => ({
    output: context.scope.lastOutput,
    port: String(await holds(context, context.config.expression, context.scope)),
  }),
});
