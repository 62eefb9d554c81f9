// In n8n a node may read any that has run. Here a step reads only those that lead to it.
import { allSteps, bodyOf, isTrigger, type Placed } from "@/lib/flow/graph";
import type { Edge, Graph, Step } from "@/lib/flow/schema";
import { itemPortsOf, THEN_PORT } from "@/lib/script/n8n/routing";
import { isPlaceholder } from "@/lib/steps/code/check";
import { refusalLine } from "./convert-node";
import { groupBy } from "./wiring";

const REFERENCE = /(?:\$\(|\$items\(|\$node\[)\s*(["'`])((?:\\.|(?!\1).)+)\1|\$node\.(\w+)/g;

const labelsIn = (code: string) =>
  new Set(Array.from(code.matchAll(REFERENCE), ([, , quoted, name]) => name ?? quoted?.replace(/\\(.)/g, "$1")));

/** The graphs are still being built, so nothing about them may be cached. */
function follow(graph: Graph, key: string, along: "from" | "to"): Set<string> {
  const edges = groupBy(graph.edges, (edge: Edge) => (along === "from" ? edge.to : edge.from));
  const found = new Set([key]);
  for (const one of found) for (const edge of edges(one)) found.add(edge[along]);
  return found;
}

/**
 * Makes each step wait for those on earlier branches that it reads. One that reads what it cannot be given becomes a
 * placeholder. Gives the reasons, by the key of the step.
 */
export function orderReferences(root: Graph, turns: Map<string, number>): Map<string, string> {
  const placed = allSteps(root);
  const named = groupBy(placed, ({ step }) => step.name);
  const reached = follow(root, root.steps.find(isTrigger)?.key ?? "", "to");
  const runs = ({ step, loops }: Placed) => reached.has((loops[0] ?? step).key);

  function faultOf(reader: Placed, label: string | undefined): string | undefined {
    const targets = named(label).filter(runs);
    const around = [...reader.loops, reader.step];
    const graphs = [root, ...reader.loops.map((loop) => bodyOf(loop) as Graph)];
    const target = targets.findLast(({ graph }) => graphs.includes(graph));
    if (!target)
      return targets.length > 0 ? `It reads "${label}", which is inside a loop that it is not in.` : undefined;
    const { step, graph } = target;
    const own = around[graphs.indexOf(graph)] as Step;
    if (own !== step && follow(graph, own.key, "from").has(step.key)) return undefined;
    const isLater =
      follow(graph, own.key, "to").has(step.key) || (turns.get(step.key) ?? 0) > (turns.get(own.key) ?? 0);
    if (isLater) return graph === root ? undefined : `It reads what "${label}" gave in an earlier pass.`;
    const ports = step.kind === "code" && itemPortsOf(step);
    if (!ports) return `It reads "${label}", which is on another branch.`;
    step.config = { ...step.config, outputs: [...new Set([...ports, THEN_PORT])] };
    graph.edges.push({ from: step.key, to: own.key, port: THEN_PORT });
    return undefined;
  }

  const refusals = new Map<string, string>();
  for (const reader of placed) {
    const { step } = reader;
    if (step.kind !== "code" || step.disabled || isPlaceholder(step.config) || !runs(reader)) continue;
    const fault = [...labelsIn(String(step.config.code))].map((label) => faultOf(reader, label)).find(Boolean);
    if (!fault) continue;
    step.config = { ...step.config, code: `${refusalLine(fault)}\n\n${step.config.code}` };
    for (const { key } of [...reader.loops.slice(-1).filter(({ name }) => step.name?.startsWith(`${name}: `)), step])
      refusals.set(key, fault);
  }
  return refusals;
}
