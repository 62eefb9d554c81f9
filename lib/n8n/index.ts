// An n8n export to a flow, and a report of what became of each node. It runs none of the export's code.
import { boundsOf, boxOf, plus, positionOf } from "@/lib/editor/layout/geometry";
import { loadFlow } from "@/lib/engine/load-flow";
import { allSteps, isTrigger, OUT_PORT } from "@/lib/flow/graph";
import type { ReportEntry } from "@/lib/flow/import-report";
import type { Json } from "@/lib/flow/json";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { FORMAT_VERSION, type Flow, type Graph, type Step } from "@/lib/flow/schema";
import { timeZoneFault } from "@/lib/steps/problems";
import { isNote, noteOf, stretch } from "./canvas";
import { lastScriptOf, type Converted } from "./convert-node";
import { findingsOf } from "./entry";
import { buildGraph, edgeOf, type Building } from "./graph";
import { branchOf, isManual, planOf } from "./plan";
import { orderReferences } from "./references";
import { createStepMaker, PITCH } from "./steps";
import { toolEntry, variablesOf } from "./tool-flow";
import { ImportError, readWorkflow, type Node } from "./workflow";

export { ImportError };

/** That of an n8n server which was not told otherwise. */
const USUAL_TIME_ZONE = "America/New_York";

/** A flow has a trigger, also when the export has none that converts. */
function addStart(graph: Graph, { maker }: Building, firsts: Step[]): void {
  const { x, y } = boundsOf((firsts.length > 0 ? firsts : graph.steps).map(boxOf));
  const { x: left } = boundsOf(graph.steps.map(boxOf));
  const start = maker.stepOf({ kind: "trigger", config: {} }, "Run by hand", { x: Math.min(x, left) - PITCH, y });
  graph.steps.unshift(start);
  graph.edges.unshift(...firsts.map((step) => edgeOf(start, OUT_PORT, step)));
}

/** A webhook that answers with its last node's items. That is the last end to be reached. */
function addAnswer(graph: Graph, { maker, turns }: Building, { answer }: Converted, trigger: Step): void {
  if (!answer) return;
  const reached = new Set([trigger.key]);
  for (const key of reached) for (const { from, to } of graph.edges) if (from === key) reached.add(to);
  const ends = graph.steps
    .filter(({ key }) => reached.has(key))
    .flatMap((step) => {
      const ports = (step.config.outputs as string[] | undefined) ?? [OUT_PORT];
      const isFree = (port: string) =>
        !graph.edges.some((edge) => edge.from === step.key && (edge.port ?? OUT_PORT) === port);
      return ports
        .slice(0, 1)
        .filter(isFree)
        .map((port) => ({ step, port }));
    })
    .sort((a, b) => (turns.get(a.step.key) ?? 0) - (turns.get(b.step.key) ?? 0));
  const { x, width } = boundsOf(graph.steps.map(boxOf));
  let position = { x: x + width + 80, y: positionOf(ends.at(-1)?.step ?? trigger).y };
  let sources = ends;
  if (ends.length > 1) {
    const script = {
      summary: "The items of the last branch that gave any",
      code: `return [\n${ends.map(({ step }) => `  $input.from($(${JSON.stringify(step.key)})),\n`).join("")}].findLast((list) => list.length > 0);`,
      config: { merges: true },
    };
    const last = maker.stepOf({ script }, "Last items", position);
    graph.steps.push(last);
    graph.edges.push(...ends.map(({ step, port }) => edgeOf(step, port, last)));
    [sources, position] = [[{ step: last, port: OUT_PORT }], plus(position, { x: PITCH, y: 0 })];
  }
  const respond = maker.stepOf({ kind: "respond", config: answer }, "Answer", position);
  graph.steps.push(respond);
  graph.edges.push(...sources.map(({ step, port }) => edgeOf(step, port, respond)));
}

function entryOf(node: Node, step: string, converted: Converted, lateRefusal?: string): ReportEntry {
  const { isOtherTrigger, refusal = lateRefusal } = converted;
  const entry = { node: node.name, step };
  if (node.disabled) return { ...entry, status: "converted", message: "It is disabled, as it was in n8n." };
  if (refusal) return { ...entry, status: "unsupported", message: refusal };
  return { ...entry, ...findingsOf(converted), ...(isOtherTrigger && { isOtherTrigger }) };
}

export function importWorkflow(
  source: Json,
  options: { timeZone?: string; trigger?: string; limits?: typeof DEFAULT_SIZE_LIMITS } = {},
): { flow: Flow; report: ReportEntry[] } {
  const { limits = DEFAULT_SIZE_LIMITS, timeZone: given = USUAL_TIME_ZONE } = options;
  const zoneFault = timeZoneFault(given);
  if (zoneFault) throw new ImportError(zoneFault);
  const whole = readWorkflow(source, limits.steps);
  const workflow = options.trigger === undefined ? whole : branchOf(whole, options.trigger);
  const { timezone, errorWorkflow } = workflow.settings;
  const timeZone = typeof timezone === "string" && !timeZoneFault(timezone) ? timezone : given;

  const { nodes, wires, converted, bodies, trigger, standsWith } = planOf(workflow, timeZone);
  const place = stretch(converted);
  const building: Building = {
    ...{ wires, converted, bodies, keys: new Map(), turns: new Map() },
    maker: createStepMaker(timeZone),
    placeOf: ({ position }) => place(position),
  };
  const graph = buildGraph(building, nodes);
  const start = graph.steps.find(isTrigger);
  const opening = trigger && (converted.get(trigger) as Converted);
  if (start && opening) addAnswer(graph, building, opening, start);
  else {
    const isFirst = ({ key }: Step) =>
      trigger ? key === building.keys.get(trigger) : !graph.edges.some(({ to }) => to === key);
    addStart(graph, building, graph.steps.filter(isFirst));
  }
  const refusals = orderReferences(graph, building.turns);
  if (errorWorkflow) opening?.remarks.push("It had an error workflow. Choose a failure flow in the flow's settings.");
  for (const node of workflow.loose) converted.get(node)?.remarks.push("A wire led to a node that the export lacks.");

  const names = new Map(allSteps(graph).map(({ step }) => [step.key, step.name]));
  const report = workflow.nodes.map((node): ReportEntry => {
    if (isNote(node)) return { node: node.name, step: null, status: "converted", message: "" };
    const owner = standsWith.get(node) ?? node;
    const key = building.keys.get(owner) as string;
    const late = [...refusals].find(([one]) => one === key || names.get(one)?.startsWith(`${owner.name}: `));
    const entry = entryOf(owner, key, converted.get(owner) as Converted, late?.[1]);
    if (owner === node) return entry;
    const tool = !owner.disabled && converted.get(owner)?.tools?.get(node);
    if (tool) return { node: node.name, step: key, ...toolEntry(tool, timeZone) };
    if (isManual(node))
      return { node: node.name, step: key, status: "converted", message: "Any flow can be run by hand." };
    const status = entry.status === "unsupported" ? "unsupported" : "converted";
    const message = status === "converted" ? "" : `It is part of "${owner.name}".`;
    return { node: node.name, step: key, status, message };
  });

  const remarked = nodes.filter((node) => node.notes.trim() && !lastScriptOf(converted.get(node) as Converted));
  const notes = [
    ...workflow.nodes.filter(isNote).map((node) => noteOf(node, place)),
    ...remarked.map((node) => ({ text: node.notes, position: plus(place(node.position), { x: 0, y: -144 }) })),
  ].map((note, at) => ({ id: `n${at + 1}`, ...note }));
  const flow = {
    runnel: FORMAT_VERSION,
    name: workflow.name,
    ...(workflow.description && { description: workflow.description }),
    ...variablesOf([...converted.values()].flatMap((one) => one.variables)),
    ...graph,
    ...(notes.length > 0 && { notes }),
  };
  return { flow: loadFlow(flow, limits), report };
}
