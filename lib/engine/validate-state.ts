import { bodyOf, descendantKeys, findStep, type Placed } from "@/lib/flow/graph";
import type { Flow, Step } from "@/lib/flow/schema";
import { stringsIn } from "@/lib/flow/template-syntax";
import { configOf, definitionOf } from "@/lib/steps";
import type { ConfigProblem } from "@/lib/steps/define-step";

const ownWrites = (step: Step): string[] => definitionOf(step).writes?.(configOf(step)) ?? [];
const dropsState = (loop: Step): boolean => !definitionOf(loop).carriesState?.(configOf(loop));

/** The state keys that the step, or the steps inside it, can write. */
export const stateKeysWithin = (step: Step): string[] => [
  ...ownWrites(step),
  ...(bodyOf(step)?.steps.flatMap(stateKeysWithin) ?? []),
];

/** Reads in a template, in JSONata and in either language: `state.a`, `state?.a`, `state["a"]`, `state.get("a")`. */
const STATE_READ = /\bstate(?:\??\.get\(\s*["']|\??\.|\[\s*["'])([\p{L}\p{N}_$]+)/gu;

const readsState = (step: Step, name: string): boolean =>
  stringsIn(step.config).some((text) => [...text.matchAll(STATE_READ)].some(([, key]) => key === name));

/** A key that this step writes in a pass which keeps its state to itself, and that a step after that loop reads. */
export function lostStateProblems(flow: Flow, { step, loops }: Placed): ConfigProblem[] {
  const names = ownWrites(step);
  const depth = names.length > 0 ? loops.findLastIndex(dropsState) : -1;
  const later = loops.slice(0, depth + 1).flatMap(({ key }) => {
    const { graph } = findStep(flow, key) as Placed;
    const after = descendantKeys(graph, key);
    return graph.steps.filter((other) => after.has(other.key));
  });
  return names.flatMap((name) => {
    const reader = later.find((other) => readsState(other, name));
    if (!reader) return [];
    const message = `"${reader.key}" reads state.${name}, but what a pass of "${loops[depth]?.key}" writes stays in that pass. Read the loop's output, or repeat with a while condition.`;
    return { code: "LOST_STATE", severity: "warning", message };
  });
}
