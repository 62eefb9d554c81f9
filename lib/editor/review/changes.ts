import { allSteps, bodyOf, isTrigger, OUT_PORT, portOf, type Placed } from "@/lib/flow/graph";
import { jsonEqual, type JsonObject } from "@/lib/flow/json";
import type { Flow, Graph, Step } from "@/lib/flow/schema";
import { configOf } from "@/lib/steps";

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

/** What a triggered run depends on. Positions, pins and the Input ctx matter only in the editor. */
function settingsOf({ step, loops }: Placed, withDefaults: boolean): JsonObject {
  const { key: _key, kind, position: _position, pinned: _pinned, sample: _sample, config: written, ...fields } = step;
  const config = { ...(withDefaults && (configOf(step) as JsonObject)), ...written };
  if (isTrigger(step)) delete config.sample;
  if (bodyOf(step)) delete config.body;
  const loop = loops.at(-1)?.key;
  return { ...config, ...fields, ...(withDefaults && { kind }), ...(loop && { loop }) } as JsonObject;
}

function flowSettingsOf(flow: Flow): JsonObject {
  const { runnel: _format, steps: _steps, edges: _edges, notes: _notes, tests: _tests, variables = [], ...rest } = flow;
  return { ...rest, vars: Object.fromEntries(variables.map(({ name, value }) => [name, value])) } as JsonObject;
}

const edgesOf = (graph: Graph): string[] =>
  [graph, ...allSteps(graph).flatMap(({ step }) => bodyOf(step) ?? [])].flatMap(({ edges }) =>
    edges.map((edge) => `${edge.from}${portOf(edge) === OUT_PORT ? "" : ` (${edge.port})`} → ${edge.to}`),
  );

function without(items: string[], others: string[]): string[] {
  const excluded = new Set(others);
  return items.filter((item) => !excluded.has(item));
}

const byKey = (graph: Graph) => new Map(allSteps(graph).map((placed) => [placed.step.key, placed]));

function stepChange(old: Placed | undefined, next: Placed | undefined): StepChange[] {
  if (old && next) {
    // With defaults filled in, writing out a default is no change, and a changed one shows what it was.
    const [before, after] = [settingsOf(old, true), settingsOf(next, true)];
    return jsonEqual(before, after) ? [] : [{ step: next.step, change: "changed", before, after }];
  }
  if (next) return [{ step: next.step, change: "added", before: {}, after: settingsOf(next, false) }];
  return old ? [{ step: old.step, change: "removed", before: settingsOf(old, false), after: {} }] : [];
}

/** What would run differently. With no `before`, everything is new. */
export function flowChanges(before: Flow | undefined, after: Flow): FlowChanges {
  const old = before ?? { ...after, steps: [], edges: [] };
  const [oldSteps, newSteps] = [byKey(old), byKey(after)];
  const [oldEdges, newEdges] = [edgesOf(old), edgesOf(after)];
  const settings = { before: flowSettingsOf(old), after: flowSettingsOf(after) };
  return {
    steps: [...new Set([...newSteps.keys(), ...oldSteps.keys()])].flatMap((key) =>
      stepChange(oldSteps.get(key), newSteps.get(key)),
    ),
    addedEdges: without(newEdges, oldEdges),
    removedEdges: without(oldEdges, newEdges),
    ...(!jsonEqual(settings.before, settings.after) && { settings }),
  };
}

export const hasChanges = ({ steps, addedEdges, removedEdges, settings }: FlowChanges): boolean =>
  steps.length + addedEdges.length + removedEdges.length > 0 || settings !== undefined;
