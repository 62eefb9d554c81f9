import { droppedMessage, isDropped } from "@/lib/flow/dropped-output";
import type { Json, JsonObject } from "@/lib/flow/json";
import { lazy, lazyFields } from "@/lib/flow/lazy";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { parentsOf, traceOrigins } from "./ancestry";
import type { StepData } from "./data";
import { toItems } from "./items";
import { labelOf, stepsByLabel } from "./labels";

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

/** The `steps` and `aliases` of `N8nData`. Nothing is worked out for a step that the script does not name. */
export function stepData({ flow, stepKey, scope }: Reader): { steps: JsonObject; aliases: JsonObject } {
  const finished = finishedBy(scope);
  const originsIn = lazy(() => traceOrigins(flow, stepKey, scope, finished));

  function dataOf(label: string, [{ key }, ...others]: [Step, ...Step[]]): StepData {
    const keys = [key, ...others.map((step) => step.key)].join(", ");
    if (others.length > 0) return { problem: `Several steps are named "${label}". Use the key of one: ${keys}.` };
    const output = finished.get(key)?.record.output;
    if (output === undefined) return {};
    if (isDropped(output)) return { problem: droppedMessage(key) };
    return lazyFields<Json>({ items: () => toItems(output), origins: () => originsIn()(key) });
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
