// Which of a failed run's finished steps keep their results in the run that continues it.
import { allSteps, descendantKeys, findStep, type Placed } from "@/lib/flow/graph";
import { jsonEqual } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import { newItems } from "@/lib/steps/new-items";

/**
 * In a retry that is every step that is still there, however it has been mended. But a pass is known by its index, so
 * those of a loop over other items do not count. `oldKey` gives a renamed step's key in the failed run.
 */
export function survivingSteps(before: Flow, now: Flow, oldKey: (key: string) => string): Set<string> {
  function survives({ step, loops }: Placed): boolean {
    const old = findStep(before, oldKey(step.key));
    if (old?.step.kind !== step.kind) return false;
    // A rename rewrites the templates that name the step.
    const namesRenamed = (items: unknown) =>
      typeof items === "string" && (items.match(/\w+/g) ?? []).some((word) => oldKey(word) !== word);
    return loops.every(
      ({ config: { items } }, depth) => jsonEqual(items, old.loops[depth]?.config.items) || namesRenamed(items),
    );
  }
  return new Set(allSteps(now).flatMap((placed) => (survives(placed) ? placed.step.key : [])));
}

export const newItemsSteps = (flow: Flow): Placed[] => allSteps(flow).filter(({ step }) => step.kind === newItems.kind);

/** The New items steps, and all whose results may come of their items. */
export function stepsOnNewItems(flow: Flow): Set<string> {
  const givers = newItemsSteps(flow).flatMap(({ step, loops }) => [...loops, step].map(({ key }) => key));
  const after = new Set(givers.flatMap((key) => [...descendantKeys(findStep(flow, key)?.graph ?? flow, key)]));
  const inside = allSteps(flow).filter(({ loops }) => loops.some(({ key }) => after.has(key)));
  return new Set([...givers, ...after, ...inside.map(({ step }) => step.key)]);
}
