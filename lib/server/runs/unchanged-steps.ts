import { bodyOf, edgesBy, findStep, isTrigger, portOf, runOrder } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Graph, Step } from "@/lib/flow/schema";

/** What decides a step's result, but for the steps inside it. */
function settingsOf(graph: Graph, step: Step): Json {
  const { kind, config, disabled = false, outputVariable = null } = step;
  const from = (edgesBy(graph, "to").get(step.key) ?? []).map((edge) => `${edge.from} ${portOf(edge)}`).sort();
  const own = isTrigger(step) ? null : bodyOf(step) ? { ...config, body: null } : config;
  return [kind, own, disabled, outputVariable, from];
}

/** The keys of the steps that are in `now` as they were in `before`, as is every step that leads to them. */
export function unchangedSteps(before: Graph, now: Graph): Set<string> {
  const unchanged = new Set<string>();
  for (const step of runOrder(now)) {
    const old = findStep(before, step.key);
    const parents = edgesBy(now, "to").get(step.key) ?? [];
    if (old?.graph !== before || !parents.every(({ from }) => unchanged.has(from))) continue;
    if (!jsonEqual(settingsOf(before, old.step), settingsOf(now, step))) continue;
    const [oldBody, body] = [bodyOf(old.step), bodyOf(step)];
    if (oldBody && body) {
      const inner = unchangedSteps(oldBody, body);
      for (const key of inner) unchanged.add(key);
      if (oldBody.steps.length !== body.steps.length || !body.steps.every(({ key }) => inner.has(key))) continue;
    }
    unchanged.add(step.key);
  }
  return unchanged;
}
