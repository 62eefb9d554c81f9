import { Braces } from "lucide";
import { z } from "zod";
import { commonNames } from "@/lib/flow/scope";
import { StepError, toFailure } from "@/lib/flow/step-error";
import type { Source } from "@/lib/script/job";
import { defineStep } from "../define-step";
import { field } from "../field";
import { requireText } from "../problems";
import { evaluate } from "../run-script";

// The expression reaches this script as data. JSONata throws plain objects, which would otherwise be shown whole.
const EVALUATOR: Source = {
  language: "javascript",
  code: `import jsonata from "runnel:jsonata"
    try { return await jsonata(expression).evaluate(data, bindings) }
    catch (error) { throw error.position === undefined ? error : \`JSONata \${error.code}: \${error.message}, at character \${error.position}\` }`,
  value: { returns: true },
};

export const expression = defineStep({
  kind: "expression",
  label: "Expression",
  description: "Reshape data with JSONata",
  icon: { shape: Braces, tone: "accent" },
  group: "Data",
  keywords: ["jsonata", "query", "map", "filter", "reshape", "json", "pick", "rename"],
  config: z.object({
    expression: field(z.string().default(""), {
      label: "Expression",
      control: "jsonata",
      help: "JSONata over the previous output, with $input, $state, $event, $steps and $vars.",
      placeholder: "$sum(lines.(price * qty))",
    }),
  }),
  reach: () => [],
  summary: ({ expression }) => expression || "No expression yet",
  check: ({ expression }) => requireText(expression, "expression", "Write the expression."),
  async run(context) {
    const { expression } = context.config;
    const names = commonNames(context.scope);
    // A binding cannot be read without its name in the text, except through $eval.
    const mentioned = Object.keys(names).filter(
      (name) => expression.includes(`$${name}`) || expression.includes("$eval"),
    );
    const bindings = Object.fromEntries(mentioned.map((name) => [name, names[name] ?? null]));
    try {
      return {
        output: await evaluate(
          context,
          EVALUATOR,
          { expression, data: context.scope.lastOutput, bindings },
          { internal: true },
        ),
      };
    } catch (error) {
      // The line and stack are the evaluator's, not the expression's.
      const { line, column, ...failure } = toFailure(error);
      const reason = /\bJSONata S\d+:/.test(failure.message) ? "syntax" : failure.reason;
      throw new StepError({ ...failure, reason, stack: "" });
    }
  },
});
