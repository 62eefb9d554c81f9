import { Workflow } from "lucide";
import { z } from "zod";
import { targets } from "@/lib/actions/targets";
import { jsonSchema } from "@/lib/flow/schema";
import { stepError } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { defineStep } from "../define-step";
import { field } from "../field";
import { requireText } from "../problems";
import { flowCall } from "./call";

export const subFlow = defineStep({
  kind: "flow",
  label: "Sub-flow",
  description: "Run another flow, and take its output",
  icon: { shape: Workflow, tone: "accent" },
  group: "Logic",
  keywords: ["call", "execute workflow", "subflow", "child", "reuse"],
  config: z.object({
    flowId: field(z.string().default(""), {
      label: "Flow",
      control: "flow",
      help: "Its live version runs, as a run of its own.",
    }),
    input: field(jsonSchema.optional(), {
      label: "Input",
      control: "template-json",
      help: "What that flow gets as input. By default it is last_output.",
      placeholder: '{"id": "{{input.id}}"}',
    }),
    wait: field(z.boolean().default(true), {
      label: "Wait for its output",
      control: "switch",
      help: "Otherwise the step gives the new run's id at once.",
    }),
  }),
  reach: ({ flowId }) => targets("flow", flowId),
  summary: ({ flowId, wait }, flowName = "a flow") =>
    flowId ? `${wait ? "Runs" : "Starts"} ${flowName}` : "No flow yet",
  check: ({ flowId }) => requireText(flowId, "flowId", "Choose the flow to run."),
  suspends: () => "runs another flow",
  async run({ config: { flowId, wait, ...config }, scope, call, report }) {
    const input = config.input === undefined ? scope.lastOutput : fillValue(config.input, scope);
    const { id, output = null, failure } = await call(flowCall, { flowId, input, wait });
    report.childRunId = id;
    if (failure !== undefined) throw stepError("exception", failure);
    return { output: wait ? output : { id } };
  },
});
