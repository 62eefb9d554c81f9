import { droppedMessage, isDropped } from "@/lib/flow/dropped-output";
import { ancestorKeys, edgesBy, findStep, portOf } from "@/lib/flow/graph";
import type { Json, JsonObject } from "@/lib/flow/json";
import { lazy, sharedLazyFields } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Finished, Scope } from "@/lib/flow/scope";
import { parentsOf, traceOrigins } from "./ancestry";
import { NO_ORIGIN, type Routing, type StepData } from "./data";
import { toItems } from "./items";
import { labelOf, stepsByLabel } from "./labels";
import { itemPortsOf, runLengths, THEN_PORT } from "./routing";

interface Reader {
  flow: Flow;
  stepKey: string;
  scope: Scope;
}

const finishedBy = ({ ancestors }: Scope) => new Map(ancestors.map((one) => [one.step.key, one]));

/** Each earlier step's items, by label. */
export function itemsByLabel({ flow, stepKey, scope }: Reader) {
  const labels = stepsByLabel(flow, stepKey);
  const kept = scope.ancestors.filter(({ record }) => !isDropped(record.output));
  return kept.map(({ step, record }) => ({ label: labelOf(labels, step), step, items: toItems(record.output) }));
}

export function previousStep({ flow, stepKey, scope }: Reader): JsonObject {
  const [parent] = parentsOf(flow, stepKey, finishedBy(scope));
  return parent ? { name: parent.step.name ?? parent.step.key } : {};
}

/** The first port that leads to the reader. An edge that only orders the two does not count. */
function branchTo(flow: Flow, key: string, readerKey: string, ports: readonly string[]): string {
  const graph = findStep(flow, key)?.graph;
  const reader = findStep(flow, readerKey);
  if (ports.length === 1 || !graph || !reader) return ports[0] as string;
  const around = [...reader.loops, reader.step].map((step) => step.key);
  const before = new Set([...around, ...ancestorKeys(graph, ...around)]);
  const taken = (edgesBy(graph, "from").get(key) ?? []).filter(({ to }) => before.has(to)).map(portOf);
  return ports.find((port) => port !== THEN_PORT && taken.includes(port)) ?? (ports[0] as string);
}

export function routingOf({ flow, stepKey, scope }: Reader): Routing | null {
  const placed = findStep(flow, stepKey);
  const outputs = placed && itemPortsOf(placed.step);
  if (!outputs) return null;
  const { once, alwaysOutput, merges } = placed.step.config;
  const edges = (merges && edgesBy(placed.graph, "to").get(stepKey)) || [];
  const runs = runLengths(toItems(scope.lastOutput));
  return {
    outputs: [...outputs],
    runs: runs.length > 1 ? runs : null,
    sources: edges.map((edge) => [edge.from, portOf(edge)]),
    once: once === true,
    alwaysOutput: alwaysOutput === true,
  };
}

const withStepData = sharedLazyFields<
  { output: Json; origins(): readonly number[]; about(): StepData["about"] },
  StepData
>({
  items: ({ output }) => toItems(output),
  origins: ({ origins }) => origins(),
  about: ({ about }) => about(),
});

/** The `steps` and `aliases` of `N8nData`. Nothing is worked out for a step that the script does not name. */
export function stepData({ flow, stepKey, scope }: Reader): { steps: JsonObject; aliases: JsonObject } {
  const finished = finishedBy(scope);
  const originsIn = lazy(() => traceOrigins(flow, stepKey, scope, finished));

  function dataOf(label: string, [{ key }, ...others]: [Step, ...Step[]]): StepData {
    const keys = [key, ...others.map((step) => step.key)].join(", ");
    if (others.length > 0) return { problem: `Several steps are named "${label}". Use the key of one: ${keys}.` };
    const output = finished.get(key)?.record.output;
    if (output === undefined) return { about: { key } };
    if (isDropped(output)) return { problem: droppedMessage(key) };
    const origins = lazy(() => originsIn()(key));
    function about() {
      const items = toItems(output as Json);
      const ports = itemPortsOf((finished.get(key) as Finished).step);
      const lastRun = items.at(-1)?.run;
      let start = 0;
      const followed = (length: number) => {
        const origin = items[origins()[(start += length) - length] ?? NO_ORIGIN];
        return (origin ? origin.run : lastRun) ?? 0;
      };
      return {
        key,
        ...(ports && { ports, branch: branchTo(flow, key, stepKey, ports) }),
        ...(lastRun !== undefined && { runs: runLengths(toItems(scope.lastOutput)).map(followed) }),
      };
    }
    return withStepData({}, { output, origins, about });
  }

  const labels = stepsByLabel(flow, stepKey);
  const [steps, aliases] = [{}, [] as [string, string][]];
  for (const [label, meant] of labels as Map<string, [Step, ...Step[]]>) {
    const usual = meant.length > 1 ? label : labelOf(labels, meant[0]);
    if (usual !== label) aliases.push([label, usual]);
    // An alias is sent only when it is named, so that a script which may read any step gets each once.
    Object.defineProperty(steps, label, { enumerable: usual === label, get: lazy(() => dataOf(label, meant)) });
  }
  return { steps, aliases: Object.fromEntries(aliases) };
}
