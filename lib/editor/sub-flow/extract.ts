// No code is rewritten. What crosses over arrives under its old name, in a small step that stands in for the original.
import { edgesBy, ERROR_PORT, findStep, isTrigger } from "@/lib/flow/graph";
import { formatPath, type JsonObject, type Path } from "@/lib/flow/json";
import { FORMAT_VERSION, type Edge, type Flow, type Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { takenKeys } from "../edits/add";
import { tidy, withLayout } from "../edits/auto-layout";
import { namedConnections } from "../edits/connections";
import { edgeOf } from "../edits/edges";
import { patch } from "../edits/fields";
import { requireStep, updateGraph } from "../graphs";
import { freeName } from "../ids";
import { AXES, directionOf } from "../layout/direction";
import { minus, plus, positionOf, sizeOf, STEP_SIZE } from "../layout/geometry";
import { inletOf } from "../layout/ports";
import { growFrames, makeRoom } from "../layout/spacing";
import { blockOf, refuse, type Block } from "./block";
import { crossingOf, type Carried, type Crossing } from "./crossing";

export interface Extraction {
  /** The new flow. */
  child: Flow;
  /** What it is handed besides the previous output, and what it hands back besides its own, as paths. */
  takes: string[];
  gives: string[];
  /** The key of the step that calls it. */
  callKey: string;
  /** The flow with that call in place of the steps. */
  withCall(flowId: string, name: string): Flow;
}

type Identity = Pick<Step, "key" | "outputVariable">;

const identityOf = ({ key, outputVariable }: Identity): Identity => ({
  key,
  ...(outputVariable && { outputVariable }),
});
const isEmpty = ({ steps, state }: Carried) => steps.length + state.length === 0;
const chain = (steps: Step[]): Edge[] => steps.slice(1).map(({ key }, at) => edgeOf((steps[at] as Step).key, key));

const pathsOf = ({ steps, state }: Carried): Path[] => [
  ...steps.map(({ key }) => ["steps", key]),
  ...state.map((name) => ["state", name]),
];

/** JavaScript for an object that holds `last_output` and what is carried. */
function packing({ steps, state }: Carried): string {
  const pack = (root: string, names: string[]) =>
    names.length > 0
      ? [`${root}: { ${names.map((name) => `${JSON.stringify(name)}: ${formatPath([root, name])}`).join(", ")} }`]
      : [];
  const keys = steps.map(({ key }) => key);
  return `{ ${["output: last_output", ...pack("steps", keys), ...pack("state", state)].join(", ")} }`;
}

/** Steps that take such an object apart again. The last gives its `output`. */
function unpacking({ steps, state }: Carried, from: Path, last: Identity, freeKey: (wanted: string) => string): Step[] {
  const giving = (identity: Identity, ...path: Path): Step => ({
    ...identityOf(identity),
    kind: "code",
    config: { code: `result = ${formatPath([...from, ...path])}\n` },
  });
  const values = Object.fromEntries(state.map((name) => [name, `{{${formatPath([...from, "state", name])}}}`]));
  return [
    ...(state.length > 0 ? [{ key: freeKey("carry_state"), kind: "set-state", config: { values } }] : []),
    ...steps.filter(({ key }) => key !== last.key).map((step) => giving(step, "steps", step.key)),
    giving(last, "output"),
  ];
}

/** Whether the output that reaches a step is always the run's input. */
function getsInput(block: Block, key: string): boolean {
  const edges = edgesBy(block.graph, "to").get(key) ?? [];
  const [edge] = edges;
  if (!edge || edges.length > 1 || edge.port === ERROR_PORT) return false;
  const step = findStep(block.graph, edge.from)?.step as Step;
  const passesOn = definitionOf(step).passesOn && !step.pinned && !step.onError;
  return isTrigger(step) || (!!passesOn && getsInput(block, step.key));
}

/** The sub-flow's first steps, and the `input` of its call. */
function opening(flow: Flow, block: Block, { into, input }: Crossing, freeKey: (wanted: string) => string) {
  const [source, ...others] = new Set(block.incoming.map(({ from }) => from));
  const previous = source !== undefined && others.length === 0 ? requireStep(flow, source).step : undefined;
  const rest = { ...into, steps: into.steps.filter((step) => step !== previous) };
  const readsPrevious = previous && into.steps.includes(previous);
  const readsInput = input.wholeIn !== undefined || input.fields.size > 0;
  const trigger = (identity: Identity): Step => ({ ...identityOf(identity), kind: "trigger", config: {} });
  if (isEmpty(rest) && (!readsInput || getsInput(block, block.entries[0].key)))
    return { steps: [trigger(readsPrevious ? previous : { key: freeKey("start") })], config: {} };

  if (input.wholeIn)
    refuse(
      `${input.wholeIn} reads input as a whole, and a sub-flow's input has to carry more than that. Read input by its fields.`,
    );
  const field = freeName("carried", input.fields);
  const last = readsPrevious ? previous : { key: freeKey("previous") };
  return {
    steps: [trigger({ key: freeKey("start") }), ...unpacking(rest, ["input", field], last, freeKey)],
    config: { input: `{{ ({ ${readsInput ? "...input, " : ""}${field}: ${packing(rest)} }) }}` },
  };
}

/** Puts a chain of steps where the block was. */
function replace(flow: Flow, { loops, keys, entries, incoming, exit }: Block, steps: Step[]): Flow {
  const direction = directionOf(flow);
  const { point, box, gap } = AXES[direction];
  const stride = box({ x: 0, y: 0, ...STEP_SIZE }).width + gap.x;
  const start = plus(
    positionOf(entries[0]),
    minus(inletOf(sizeOf(entries[0]), direction), inletOf(STEP_SIZE, direction)),
  );
  const placed = steps.map((step, at) => ({ ...step, position: plus(start, point({ x: at * stride, y: 0 })) }));
  const [first, last] = [placed[0], placed.at(-1)] as [Step, Step];
  const next = updateGraph(flow, loops.at(-1)?.key ?? null, (graph) => {
    const replaced = {
      steps: graph.steps.flatMap((step) => (step === (exit ?? entries[0]) ? placed : keys.has(step.key) ? [] : step)),
      edges: [
        ...graph.edges.filter(({ to }) => !keys.has(to)),
        ...incoming.map((edge) => ({ ...edge, to: first.key })),
        ...chain(placed),
      ],
    };
    return placed.reduce((roomy, { key }) => makeRoom(roomy, key, direction), replaced);
  });
  return growFrames(next, last.key);
}

/** Plans the move of the selected steps to a flow of their own. Throws if results could change, and says why. */
export function extractSubFlow(flow: Flow, ids: ReadonlySet<string>): Extraction {
  const block = blockOf(flow, ids);
  const crossing = crossingOf(flow, block);
  const { graph, keys, entries, exit } = block;
  const { back, into, input } = crossing;
  if (!exit && !isEmpty(back))
    refuse("The selection sets state and ends in several branches. Select up to where they meet.");
  const keysBeside = (steps: Step[]) => {
    const taken = takenKeys({ ...flow, steps });
    return (wanted: string) => [...taken.add(freeName(wanted, taken))].at(-1) as string;
  };

  const inChild = keysBeside([...block.steps, ...into.steps]);
  const { steps: first, config } = opening(flow, block, crossing, inChild);
  const closing: Step[] = isEmpty(back)
    ? []
    : [{ key: inChild("carry_back"), kind: "code", config: { code: `result = ${packing(back)}\n` } }];
  const variables = flow.variables?.filter(({ name }) => crossing.readsVariable(name));
  const bare: Flow = {
    runnel: FORMAT_VERSION,
    name: flow.name,
    steps: [...first, ...block.steps, ...closing],
    edges: [
      ...chain(first),
      ...entries.map(({ key }) => edgeOf((first.at(-1) as Step).key, key)),
      ...graph.edges.filter(({ from, to }) => keys.has(from) && keys.has(to)),
      ...(exit ? chain([exit, ...closing]) : []),
    ],
  };
  const withVariables = patch(bare, { runAs: flow.runAs, variables: variables?.length ? variables : undefined });
  const connections = [...namedConnections(withVariables)];
  const child = patch(withVariables, { connections: connections.length > 0 ? connections : undefined });

  // What comes last has the exit's key, so that later steps, joins and the flow's output find it as before.
  const inParent = keysBeside(flow.steps);
  const call = exit && isEmpty(back) ? identityOf(exit) : { key: inParent("sub_flow") };
  const after = exit && !isEmpty(back) ? unpacking(back, ["steps", call.key], exit, inParent) : [];
  return {
    child: tidy(withLayout(child), directionOf(flow)),
    takes: [...[...input.fields].map((field) => ["input", field]), ...pathsOf(into)].map(formatPath),
    gives: pathsOf(back).map(formatPath),
    callKey: call.key,
    withCall: (flowId, name) =>
      replace(flow, block, [{ ...call, name, kind: "flow", config: { flowId, ...config } as JsonObject }, ...after]),
  };
}
