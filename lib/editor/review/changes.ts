import { allSteps, bodyOf, isTrigger, OUT_PORT, portOf, runOrder, type Placed } from "@/lib/flow/graph";
import { jsonEqual, type JsonObject } from "@/lib/flow/json";
import type { Flow, Graph, Step } from "@/lib/flow/schema";
import { configOf, definitionOf } from "@/lib/steps";
import { fieldApplies, fieldsOf } from "@/lib/steps/field";

export interface StepChange {
  step: Step;
  change: "added" | "removed" | "changed";
  /** The step's settings as one flat object, empty on the side where it does not exist. */
  before: JsonObject;
  after: JsonObject;
}

export interface FlowChanges {
  steps: StepChange[];
  /** Each in words, such as "check (true) → ship". */
  addedEdges: string[];
  removedEdges: string[];
  /** The flow's own settings, when they differ. */
  settings?: { before: JsonObject; after: JsonObject };
}

/** `running` is what a triggered run depends on. `whole` adds what matters only in the editor, but for positions. */
type Extent = "running" | "whole";

function settingsOf({ step, loops }: Placed, extent: Extent, withDefaults: boolean): JsonObject {
  const { key: _key, kind, position: _position, pinned, sample, config: written, ...fields } = step;
  const config = { ...(withDefaults && (configOf(step) as JsonObject)), ...written };
  if (isTrigger(step) && extent === "running") delete config.sample;
  if (bodyOf(step)) delete config.body;
  const loop = loops.at(-1)?.key;
  const testData = extent === "whole" && { ...(pinned && { pinned }), ...(sample && { sample }) };
  return { ...config, ...fields, ...testData, ...(withDefaults && { kind }), ...(loop && { loop }) } as JsonObject;
}

function flowSettingsOf(flow: Flow, extent: Extent): JsonObject {
  const { runnel: _format, steps: _steps, edges: _edges, ...whole } = flow;
  if (extent === "whole") return whole as JsonObject;
  const { notes: _notes, tests: _tests, sample: _sample, variables = [], ...rest } = whole;
  return { ...rest, vars: Object.fromEntries(variables.map(({ name, value }) => [name, value])) } as JsonObject;
}

const graphsIn = (graph: Graph): Graph[] => [graph, ...allSteps(graph).flatMap(({ step }) => bodyOf(step) ?? [])];

const edgesOf = (graph: Graph): string[] =>
  graphsIn(graph).flatMap(({ edges }) =>
    edges.map((edge) => `${edge.from}${portOf(edge) === OUT_PORT ? "" : ` (${edge.port})`} → ${edge.to}`),
  );

function without(items: string[], others: string[]): string[] {
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}

const byKey = (graph: Graph) => new Map(allSteps(graph).map((placed) => [placed.step.key, placed]));

/** Whether the step keeps this setting only for when it is switched back, as a webhook keeps a schedule. */
const isIdle = (step: Step, name: string) =>
  fieldsOf(definitionOf(step).config).some(
    (field) => field.name === name && !fieldApplies(field, configOf(step) as JsonObject),
  );

function stepChange(old: Placed | undefined, next: Placed | undefined, extent: Extent): StepChange[] {
  const step = (next ?? old)?.step;
  if (!step) return [];
  const change = old && next ? "changed" : next ? "added" : "removed";
  const counts = (name: string) => extent === "whole" || [old, next].some((one) => one && !isIdle(one.step, name));
  // With defaults filled in, writing out a default is no change, and a changed one shows what it was.
  const settings = (side?: Placed) => (side ? settingsOf(side, extent, change === "changed") : {});
  const [was, is] = [settings(old), settings(next)];
  if (change === "changed" && jsonEqual(was, is)) return [];
  const counted = (all: JsonObject) => Object.fromEntries(Object.entries(all).filter(([name]) => counts(name)));
  const [before, after] = [counted(was), counted(is)];
  return change === "changed" && jsonEqual(before, after) ? [] : [{ step, change, before, after }];
}

/** Between branches, the step later in the file wins. So moving one there is a change, unless edges fix its turn. */
function changedOrder(old: Graph, next: Graph): [before: JsonObject, after: JsonObject] {
  const [oldSteps, newSteps] = [byKey(old), byKey(next)];
  const keysBy = (stepsOf: (graph: Graph) => readonly Step[]) =>
    [old, next].map((root) =>
      graphsIn(root)
        .flatMap((graph) => stepsOf(graph).map(({ key }) => key))
        .filter((key) => oldSteps.has(key) && newSteps.has(key)),
    ) as [string[], string[]];
  const [before, after] = keysBy(runOrder);
  if (jsonEqual(before, after) || jsonEqual(...keysBy(({ steps }) => steps))) return [{}, {}];
  return [{ order: before }, { order: after }];
}

/** How two flows differ. With no `before`, everything is new. */
export function flowChanges(before: Flow | undefined, after: Flow, extent: Extent = "running"): FlowChanges {
  const old = before ?? { ...after, steps: [], edges: [] };
  const [oldSteps, newSteps] = [byKey(old), byKey(after)];
  const [oldEdges, newEdges] = [edgesOf(old), edgesOf(after)];
  const [oldOrder, newOrder] = changedOrder(old, after);
  const settings = {
    before: { ...flowSettingsOf(old, extent), ...oldOrder },
    after: { ...flowSettingsOf(after, extent), ...newOrder },
  };
  return {
    steps: [...new Set([...newSteps.keys(), ...oldSteps.keys()])].flatMap((key) =>
      stepChange(oldSteps.get(key), newSteps.get(key), extent),
    ),
    addedEdges: without(newEdges, oldEdges),
    removedEdges: without(oldEdges, newEdges),
    ...(!jsonEqual(settings.before, settings.after) && { settings }),
  };
}

export const hasChanges = ({ steps, addedEdges, removedEdges, settings }: FlowChanges): boolean =>
  steps.length + addedEdges.length + removedEdges.length > 0 || settings !== undefined;

/** A flow as one value in which steps go by their keys, for comparing flows that are shown as a whole. */
export const flowAsValue = (flow: Flow): JsonObject => ({
  ...flowSettingsOf(flow, "running"),
  steps: Object.fromEntries([...byKey(flow)].map(([key, placed]) => [key, settingsOf(placed, "running", false)])),
  edges: edgesOf(flow),
});
