import { edgesBy, ERROR_PORT, findStep, portOf } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import { deriveScope } from "@/lib/flow/scope";
import { FED_VALUE } from "@/lib/script/fed-value";
import type { NextScript } from "@/lib/script/job";
import type { StepContext } from "../define-step";
import { codeConfig, runtimeOf, type CodeConfig } from "./config";
import { jobFrom, NOTHING_FETCHED } from "./job";

/** The settings of a step that only runs its own code on the previous step's output. */
const plainConfigOf = cached((step: Step) => {
  const config = step.kind === "code" && !step.disabled && !step.pinned && codeConfig.safeParse(step.config).data;
  if (!config || !["transform", "n8n"].includes(config.style) || runtimeOf(config) !== "quickjs") return undefined;
  const hasOwnCode = config.scriptId == null && config.codeFrom == null;
  const isApart = config.networkAccess === "off" && config.tools.length + config.allowedEnvVars.length === 0;
  return hasOwnCode && isApart && !config.merges ? config : undefined;
});

/** Items that leave by several ports, and a value that is not yet items, change on their way to the next script. */
const arrivesAsGiven = (from: CodeConfig, to: CodeConfig) =>
  (from.outputs?.length ?? 1) === 1 && (to.style !== "n8n" || from.style === "n8n");

function onlyStepAfter(flow: Flow, key: string): Step | undefined {
  const graph = findStep(flow, key)?.graph;
  const [edge, other] = (graph && edgesBy(graph, "from").get(key)) ?? [];
  const isOnly =
    graph && edge && !other && portOf(edge) !== ERROR_PORT && edgesBy(graph, "to").get(edge.to)?.length === 1;
  return isOnly ? findStep(flow, edge.to)?.step : undefined;
}

/** The scripts that come after this step's in a row, each of which has only the one before it as its parent. */
export function* nextScripts(context: StepContext<unknown>, first: CodeConfig): Generator<NextScript> {
  const { flow, info, host, stepTimeoutMs } = context;
  if (context.scope.links) return;
  let hasAskedForSteps = false;
  const scope = deriveScope(context.scope, {
    lastOutput: FED_VALUE,
    state: () => context.scope.state,
    ancestors: () => ((hasAskedForSteps = true), []),
  });
  const isForeseen = () => !hasAskedForSteps;
  for (let [{ key }, before] = [context.step, first]; ;) {
    const step = onlyStepAfter(flow, key);
    const config = step && plainConfigOf(step);
    if (!config || !arrivesAsGiven(before, config)) return;
    [key, before] = [step.key, config];
    const { source, names, features, limits } = jobFrom(
      { flow, info, host, stepTimeoutMs, scope, step },
      config,
      NOTHING_FETCHED,
    );
    yield { stepKey: key, source, names, features, limits, isForeseen };
  }
}
