import {
  allSteps,
  bodyOf,
  descendantKeys,
  edgesBy,
  ERROR_PORT,
  findStep,
  runOrder,
  visibleSteps,
} from "@/lib/flow/graph";
import type { Flow, Graph, Step } from "@/lib/flow/schema";
import { configOf, definitionOf, errorActionOf, outPortsOf } from "@/lib/steps";
import { requireStep } from "../graphs";
import { refuse, type Block } from "./block";
import { ownWrites, readsOf } from "./reads";
import { HISTORY } from "./style-roots";

/** The outputs and the state that have to be handed across. */
export interface Carried {
  steps: Step[];
  state: string[];
}

export interface Crossing {
  into: Carried;
  back: Carried;
  /** The fields of `input` that the block reads, and a step that reads it whole. */
  input: { fields: Set<string>; wholeIn?: string };
  readsVariable(name: string): boolean;
}

const withBodies = (steps: Step[]) => allSteps({ steps, edges: [] }).map(({ step }) => step);
const carriesState = (step: Step) => definitionOf(step).carriesState?.(configOf(step)) ?? false;

const writesOf = (step: Step): string[] => [
  ...ownWrites(step),
  ...(carriesState(step) ? (bodyOf(step)?.steps.flatMap(writesOf) ?? []) : []),
];

/** For each step of a graph, the earlier ones that have run whenever it does. */
function sureSteps(graph: Graph): Map<string, Set<string>> {
  const sure = new Map<string, Set<string>>();
  const leadsOnAlways = (key: string) =>
    outPortsOf(findStep(graph, key)?.step as Step).length === 1 &&
    !edgesBy(graph, "from")
      .get(key)
      ?.some(({ port }) => port === ERROR_PORT);
  const sourcesOf = (key: string) => (edgesBy(graph, "to").get(key) ?? []).map(({ from }) => from);
  for (const { key } of runOrder(graph)) {
    const [first = [], ...others] = sourcesOf(key).map((from) => new Set([from, ...(sure.get(from) ?? [])]));
    const found = new Set([...first].filter((one) => others.every((way) => way.has(one))));
    // Branches that run side by side have all run by the time that they meet.
    if (others.length > 0)
      for (const step of visibleSteps(graph, key))
        if (sourcesOf(step.key).some((from) => found.has(from) && leadsOnAlways(from))) found.add(step.key);
    sure.set(key, found);
  }
  return sure;
}

const surelyWrites = (step: Step, name: string) =>
  !step.disabled && !step.onError?.fallbacks && errorActionOf(step) === "stop" && ownWrites(step).includes(name);

const UNFOLLOWED = "reads the run in a way that cannot be followed: as a whole, or from code that is kept elsewhere";

/** What passes between the block and the rest of the flow. Throws if some of it cannot be carried, and says why. */
export function crossingOf(flow: Flow, { graph, loops, steps, keys, entries, exit }: Block): Crossing {
  const inner = withBodies(steps);
  const innerKeys = new Set(inner.map(({ key }) => key));
  const earlier = visibleSteps(flow, entries[0].key);
  const sureBefore = new Set(
    [...loops, entries[0]].flatMap(({ key }) => [...(sureSteps(requireStep(flow, key).graph).get(key) ?? [])]),
  );
  const written = new Set(steps.flatMap(writesOf));
  // In a loop that carries state, a later step's write reaches the next pass.
  const writtenBefore = new Set([...earlier, ...loops.filter(carriesState)].flatMap(writesOf));
  const isSetBefore = (name: string) => earlier.some((step) => sureBefore.has(step.key) && surelyWrites(step, name));

  const input: Crossing["input"] = { fields: new Set() };
  const [stepsIn, stateIn, variables] = [new Set<string>(), new Set<string>(), new Set<string | undefined>()];
  function needState(name: string, reader: string) {
    if (isSetBefore(name)) stateIn.add(name);
    else if (writtenBefore.has(name))
      refuse(`${reader} uses state.${name}, which is not always set before it. Give it a first value earlier.`);
  }
  for (const step of inner) {
    const { key } = step;
    // A write may add to what is there, or not happen.
    for (const name of ownWrites(step)) needState(name, key);
    const hasOwnPass = requireStep(flow, key).loops.length > loops.length;
    for (const [root, field] of readsOf(flow, step)) {
      if (root === "input" && field !== undefined) input.fields.add(field);
      else if (root === "input") input.wholeIn = key;
      else if (root === "vars") variables.add(field);
      else if (root === "state") for (const name of field === undefined ? writtenBefore : [field]) needState(name, key);
      else if (root === "item" || root === "index") {
        if (loops.length > 0 && !hasOwnPass)
          refuse(`${key} reads ${root}, which only its loop has. Select the whole loop.`);
      } else if (root === HISTORY || (["steps", "$steps"].includes(root) && field === undefined))
        refuse(`${key} ${UNFOLLOWED}.`);
      else if (root === "steps" || root === "$steps") {
        if (!earlier.some((other) => other.key === field)) continue;
        if (!sureBefore.has(field as string)) refuse(`${key} reads ${field}, which does not always run before it.`);
        stepsIn.add(field as string);
      } else if (root === "$links") {
        if (!innerKeys.has(field ?? ""))
          refuse(`${key} uses a link to a step outside the selection, and a link belongs to one run.`);
      } else if (root !== "last_output" && root !== "secrets")
        refuse(
          `${key} reads ${root}, and a sub-flow has its own. Read it in an earlier step, and use that step's output.`,
        );
    }
  }

  const sureInside = exit ? new Set([exit.key, ...(sureSteps(graph).get(exit.key) ?? [])]) : new Set<string>();
  for (const name of written) {
    if (!stateIn.has(name) && !steps.some((step) => sureInside.has(step.key) && surelyWrites(step, name)))
      refuse(`The selection sets state.${name} only sometimes. Give it a first value before the selection.`);
  }
  const laterKeys = descendantKeys(graph, ...keys);
  const later = new Set(withBodies(graph.steps.filter(({ key }) => laterKeys.has(key) && !keys.has(key))));
  const stepsBack = new Set<string>();
  for (const { step } of allSteps(flow).filter((placed) => !innerKeys.has(placed.step.key))) {
    for (const [root, field] of readsOf(flow, step)) {
      if (root === "$links" && innerKeys.has(field ?? ""))
        refuse(`${step.key} uses the link to ${field}. Select it too.`);
      if (!later.has(step) || ![HISTORY, "steps", "$steps"].includes(root)) continue;
      if (field === undefined) refuse(`${step.key}, which comes later, ${UNFOLLOWED}.`);
      if (!keys.has(field) || field === exit?.key) continue;
      if (!sureInside.has(field))
        refuse(`${step.key} reads ${field}, which does not always run. Select ${step.key} too.`);
      stepsBack.add(field);
    }
  }
  return {
    input,
    into: { steps: earlier.filter(({ key }) => stepsIn.has(key)), state: [...stateIn] },
    back: { steps: runOrder(graph).filter(({ key }) => stepsBack.has(key)), state: [...written] },
    readsVariable: (name) => variables.has(name) || variables.has(undefined),
  };
}
