// A script refers to a step by a label: its name, or else its key.
import { allSteps, visibleSteps } from "@/lib/flow/graph";
import type { Flow, Step } from "@/lib/flow/schema";

/** The steps that each label means to the step `readerKey`. Names come before keys, and earlier steps before others. */
export function stepsByLabel(flow: Flow, readerKey: string): Map<string, Step[]> {
  const labels = new Map<string, Step[]>();
  for (const steps of [visibleSteps(flow, readerKey), allSteps(flow).map(({ step }) => step)]) {
    const taken = new Set(labels.keys());
    for (const step of steps)
      if (step.name && !taken.has(step.name)) labels.set(step.name, [...(labels.get(step.name) ?? []), step]);
    for (const step of steps) if (!labels.has(step.key)) labels.set(step.key, [step]);
  }
  return labels;
}

/** The label to write for a step: its name, unless that could mean another. */
export function labelOf(labels: Map<string, Step[]>, { name, key }: Step): string {
  const named = name ? labels.get(name) : undefined;
  return name && named?.length === 1 && named[0]?.key === key ? name : key;
}
