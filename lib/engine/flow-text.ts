import { bodyOf } from "@/lib/flow/graph";
import { stringifyJson } from "@/lib/flow/json-text";
import { edgeSchema, flowSchema, stepSchema, type Flow, type Graph, type Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { fieldsOf } from "@/lib/steps/field";

/** The named fields first, in that order, and then any others by name. */
function ordered<Value extends object>(value: Value, names: string[]): Value {
  const own = new Map(Object.entries(value));
  const order = new Set([...names.filter((name) => own.has(name)), ...[...own.keys()].sort()]);
  return Object.fromEntries([...order].map((name) => [name, own.get(name)])) as Value;
}

// Users' own data keeps its order, which a script can see.
function orderedStep(step: Step): Step {
  const body = bodyOf(step);
  const config = body ? { ...step.config, body: orderedGraph(body) as Step["config"] } : step.config;
  const fields = fieldsOf(definitionOf(step).config).map(({ name }) => name);
  return ordered({ ...step, config: ordered(config, fields) }, Object.keys(stepSchema.shape));
}

const orderedGraph = ({ steps, edges }: Graph): Graph => ({
  steps: steps.map(orderedStep),
  edges: edges.map((edge) => ordered(edge, Object.keys(edgeSchema.shape))),
});

/** A flow file. The text does not depend on the order in which settings were made, so it diffs well. */
export const flowText = (flow: Flow): string =>
  `${stringifyJson(ordered({ ...flow, ...orderedGraph(flow) }, Object.keys(flowSchema.shape)), 2)}\n`;
