import { Signpost } from "lucide";
import { z } from "zod";
import { ERROR_PORT } from "@/lib/flow/graph";
import { StepError, stepError, toFailure } from "@/lib/flow/step-error";
import { defineStep, type StepContext } from "../define-step";
import { field } from "../field";
import { problemIf, requireText } from "../problems";
import { holds } from "../run-script";
import { caseLabel, casesSchema, nameClash, OTHERWISE_PORT, type Case } from "./cases";

const config = z.object({
  cases: field(casesSchema.default([{ port: "first", when: "" }]), {
    label: "Cases",
    control: "cases",
    help: "Each has a port and a JavaScript expression, when. The previous output leaves by the first that holds, or else by otherwise.",
  }),
});

async function choosePort(context: StepContext<{ cases: Case[] }>): Promise<string> {
  for (const { port, when } of context.config.cases) {
    try {
      if (await holds(context, when, context.scope)) return port;
    } catch (error) {
      const failure = toFailure(error);
      throw new StepError({ ...failure, message: `${caseLabel(port)}: ${failure.message}` });
    }
  }
  return OTHERWISE_PORT;
}

const ports = ({ cases }: { cases: Case[] }): string[] =>
  [...new Set([...cases.map(({ port }) => port), OTHERWISE_PORT])].filter((port) => port !== ERROR_PORT);

export const switchStep = defineStep({
  kind: "switch",
  label: "Switch",
  description: "Take the first of several branches that fits",
  icon: { shape: Signpost, tone: "warning" },
  group: "Logic",
  keywords: ["case", "route", "router", "branch", "match", "choose", "rules"],
  config,
  ports,
  reach: () => [],
  summary: ({ cases }) => cases.flatMap(({ when }) => when.trim() || []).join(" · ") || "No condition yet",
  check: ({ cases }) =>
    cases.flatMap(({ port, when }, at) => [
      ...problemIf(nameClash(cases, at), { code: "INVALID_CASE", field: "cases", severity: "fatal" }),
      ...requireText(when, "cases", `${caseLabel(port)}: Write its condition.`),
    ]),
  snippets: ({ cases }) =>
    cases.map(({ port, when }) => ({
      field: "cases",
      part: caseLabel(port),
      language: "javascript",
      code: when,
      isExpression: true,
    })),
  passesOn: true,
  async run(context) {
    const port = await choosePort(context);
    // A fallback has cases of its own. By a port that the step lacks, the run would end as if all were well.
    if (!ports(config.parse(context.step.config)).includes(port))
      throw stepError("exception", `${caseLabel(port)} is in the fallback, but the step has no such port.`);
    return { output: context.scope.lastOutput, port };
  },
});
