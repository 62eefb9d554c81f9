import { edgesBy, findStep } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Step } from "@/lib/flow/schema";
import type { NextScript } from "@/lib/script/job";
import { resolveLimits } from "@/lib/script/limits";
import { STYLES } from "@/lib/script/styles";
import type { StepContext } from "../define-step";
import { codeConfig, runtimeOf } from "./config";

const { transform } = STYLES;

/** The settings of a step that only runs its own code on the previous step's output. */
const plainConfigOf = cached((step: Step) => {
  const config = step.kind === "code" && !step.disabled && !step.pinned && codeConfig.safeParse(step.config).data;
  if (!config || config.style !== "transform" || runtimeOf(config) !== "quickjs") return undefined;
  const hasOwnCode = config.scriptId == null && config.codeFrom == null;
  return hasOwnCode && config.networkAccess === "off" && config.tools.length === 0 ? config : undefined;
});

/** The scripts that come after this step's in a row, each of which has only the one before it as its parent. */
export function* nextScripts({ flow, step, scope, host, stepTimeoutMs }: StepContext<unknown>): Generator<NextScript> {
  const graph = !scope.links && findStep(flow, step.key)?.graph;
  if (!graph) return;
  const names = { input: scope.input, event: scope.event, vars: scope.vars, ...scope.pass };
  for (let { key } = step; ;) {
    const [edge, other] = edgesBy(graph, "from").get(key) ?? [];
    const next = edge && !other && edgesBy(graph, "to").get(edge.to)?.length === 1 && findStep(flow, edge.to)?.step;
    const config = next && plainConfigOf(next);
    if (!config) return;
    ({ key } = next);
    const { language, code, timeoutMs, memoryMb } = config;
    const asked = { timeoutMs, memoryMb, stepTimeoutMs, scriptQuotaMs: host.project.scriptQuotaMs };
    yield {
      stepKey: key,
      source: { language, code, value: transform.gives(language).rule },
      names,
      fedAs: "last_output",
      unknownNames: Object.keys(transform.names).filter((name) => !(name in names) && name !== "last_output"),
      features: { ...transform.features },
      limits: resolveLimits(transform, "quickjs", asked),
    };
  }
}
