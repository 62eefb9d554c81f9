import type { z } from "zod";
import { loadFlow } from "@/lib/engine/load-flow";
import { InvalidFlowError, validateFlow } from "@/lib/engine/validate";
import { ERROR_PORT, OUT_PORT } from "@/lib/flow/graph";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { FORMAT_VERSION, type Flow, type flowSchema, type Graph, type Step } from "@/lib/flow/schema";
import { KINDS } from "@/lib/steps";

type Kinds = typeof KINDS;
type PortOf<Name extends keyof Kinds> = ReturnType<NonNullable<Kinds[Name]["ports"]>>[number];

/** The settings of a kind of step, such as `StepConfig<"http">`. */
export type StepConfig<Name extends keyof Kinds> = Name extends "loop"
  ? Omit<z.input<Kinds[Name]["config"]>, "body"> & { body(pass: Source): void }
  : z.input<Kinds[Name]["config"]>;
export type StepOptions = Omit<Step, "key" | "kind" | "config">;
export type FlowSettings = Omit<z.input<typeof flowSchema>, "runnel" | "steps" | "edges">;

/** Where steps can be added. There is a method for each kind, which adds one and returns it. */
export type Source = {
  [Name in Exclude<keyof Kinds, "trigger">]: (
    key: string,
    config: StepConfig<Name>,
    options?: StepOptions,
  ) => AddedStep<PortOf<Name>>;
};

/** A step with one way on can be followed directly. For any other, `on` chooses the port. */
export type AddedStep<Port> = { on(port: Port | typeof ERROR_PORT): Source } & ([Port] extends [typeof OUT_PORT]
  ? Source
  : unknown);

export interface FlowStart {
  trigger(key: string, config?: StepConfig<"trigger">, options?: StepOptions): Source;
}

/** A graph, and the ports in it from which the next step's edges come. */
interface Place {
  graph: Graph;
  ports: { from: string; port: string }[];
}

const places = new WeakMap<object, Place>();

function buildGraph(build: (start: Source & FlowStart) => void): Graph {
  const graph: Graph = { steps: [], edges: [] };
  build(sourceAt({ graph, ports: [] }));
  return graph;
}

function addStep({ graph, ports }: Place, step: Step) {
  const { key, kind, config } = step;
  const body = kind === "loop" && (config as unknown as StepConfig<"loop">).body;
  graph.steps.push(body ? { ...step, config: { ...config, body: buildGraph(body) as Step["config"] } } : step);
  for (const { from, port } of ports) graph.edges.push({ from, to: key, ...(port !== OUT_PORT && { port }) });
  const on = (port: string) => sourceAt({ graph, ports: [{ from: key, port }] });
  return Object.assign(on(OUT_PORT), { on });
}

function sourceAt(place: Place): Source & FlowStart {
  const methods = Object.entries(KINDS).map(([name, { kind }]) => [
    name,
    (key: string, config = {}, options?: StepOptions) => addStep(place, { key, kind, config, ...options }),
  ]);
  const source = Object.fromEntries(methods) as Source & FlowStart;
  places.set(source, place);
  return source;
}

/** Brings branches together: the next step gets an edge from each. */
export function join(first: Source, ...others: Source[]): Source {
  const joined = [first, ...others].map((source) => places.get(source) as Place);
  return sourceAt({ graph: (joined[0] as Place).graph, ports: joined.flatMap(({ ports }) => ports) });
}

// Size limits are each server's own setting.
const ANY_SIZE = { ...DEFAULT_SIZE_LIMITS, steps: Infinity, codeBytes: Infinity };

/** Makes a flow, in the form of a flow file. Throws `InvalidFlowError` if it has errors. */
export function defineFlow(settings: FlowSettings, build: (flow: FlowStart) => void): Flow {
  const flow = loadFlow({ runnel: FORMAT_VERSION, ...settings, ...buildGraph(build) }, ANY_SIZE);
  const { errors } = validateFlow(flow);
  if (errors.length > 0) throw new InvalidFlowError(errors);
  return flow;
}
