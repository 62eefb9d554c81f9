// What a step sees follows from the records of its ancestors and from nothing else, so timing cannot change it.
import { droppedOutput, isDropped, markDropped } from "@/lib/flow/dropped-output";
import { ancestorKeys, edgesBy, findStep, isTrigger, placesInFile, portOf, runOrder } from "@/lib/flow/graph";
import type { Json, JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import type { LinkTo } from "@/lib/flow/links";
import type { StepRecord, StepRecords } from "@/lib/flow/record";
import type { Edge, Graph, Step } from "@/lib/flow/schema";
import { deriveScope, type Finished, type Scope } from "@/lib/flow/scope";
import { appendTo, mergeState } from "@/lib/flow/state";
import { arrivalsAt, carriedBy, carries, itemPortsOf, type Source } from "@/lib/script/n8n/routing";
import type { Lull } from "./lull";

/** One go through a graph: the whole flow, or one pass of a loop's body. */
export interface Frame {
  graph: Graph;
  /** What the graph's first steps see. */
  start: Scope;
  /** The pass of each loop around the graph. */
  passes: readonly number[];
  records: StepRecords;
  /** What its steps' places in the run's journal begin with. */
  trail?: string;
  /** Steps run on it, so reading a dropped output fails. One that is only looked at has `null` there. */
  isRunning?: boolean;
  /** Both are set in a run that may be suspended. */
  lull?: Lull;
  linkTo?: LinkTo;
}

// Keys such as `constructor` are valid, so only own fields count.
export const recordOf = (records: StepRecords | undefined, key: string): StepRecord | undefined =>
  records && Object.hasOwn(records, key) ? records[key] : undefined;

export const isWaiting = ({ lull, records }: Frame): boolean =>
  lull !== undefined && Object.values(records).some(({ status }) => status === "waiting");

function sourceOf(frame: Frame, edge: Edge): Source | undefined {
  const record = asSeen(frame, edge.from);
  return record && { step: findStep(frame.graph, edge.from)?.step as Step, record, port: portOf(edge) };
}

function isLive(frame: Frame, edge: Edge): boolean {
  const source = sourceOf(frame, edge);
  return source !== undefined && carries(source);
}

/** A step that routes items gets those of all its live edges as one list. */
function inputOf(frame: Frame, step: Step, edges: Edge[]): Json {
  const sources = edges.map((edge) => sourceOf(frame, edge) as Source);
  if (itemPortsOf(step) && !sources.some(({ record }) => isDropped(record.output)))
    return arrivalsAt(step, sources).map(({ item }) => item);
  return joined(sources.map((source) => [source.step.key, carriedBy(source)]));
}

function asSeen({ records, isRunning }: Frame, key: string): StepRecord | undefined {
  const record = recordOf(records, key);
  return isRunning && record?.isOutputDropped ? { ...record, output: droppedOutput(key) } : record;
}

function finished(frame: Frame, steps: readonly Step[]): Finished[] {
  return steps.flatMap((step) => {
    const record = asSeen(frame, step.key);
    return record?.port === undefined ? [] : { step, record };
  });
}

/** One step's output as it is, or several as an object by key. */
function joined(entries: [key: string, output: Json][]): Json {
  const outputs = Object.fromEntries(entries);
  const [only, ...others] = Object.values(outputs);
  if (others.length === 0) return only ?? null;
  return Object.values(outputs).some(isDropped) ? markDropped(outputs) : outputs;
}

/** A descendant's write beats its ancestor's. Among those left, the step later in the file wins. */
function standingWrites({ graph }: Frame, steps: Finished[]) {
  const writers = new Map<string, { key: string; value: Json }[]>();
  for (const { step, record } of steps) {
    for (const [name, value] of Object.entries(record.wrote ?? {})) {
      if (!writers.has(name)) writers.set(name, []);
      writers.get(name)?.push({ key: step.key, value });
    }
  }
  return new Map(
    [...writers].map(([name, writes]) => {
      const beaten = writes.length > 1 ? ancestorKeys(graph, ...writes.map(({ key }) => key)) : undefined;
      const standing = writes.filter(({ key }) => !beaten?.has(key));
      const place = (key: string) => placesInFile(graph).get(key) ?? 0;
      return [name, standing.reduce((a, b) => (place(b.key) > place(a.key) ? b : a))];
    }),
  );
}

/** What steps append is added in run order, from every branch, unless a later step has set the list anew. */
function resolveWrites(frame: Frame, steps: Finished[]): JsonObject {
  const standing = standingWrites(frame, steps);
  let wrote: JsonObject = Object.fromEntries([...standing].map(([name, { value }]) => [name, value]));
  for (const { step, record } of steps) {
    for (const [name, items] of Object.entries(record.appended ?? {})) {
      const setter = standing.get(name)?.key;
      if (setter !== undefined && ancestorKeys(frame.graph, setter).has(step.key)) continue;
      wrote = mergeState(
        wrote,
        appendTo(Object.hasOwn(wrote, name) ? wrote : frame.start.state, name, items as Json[]),
      );
    }
  }
  return wrote;
}

/** What the step sees, once its ancestors have settled. `undefined` if no live edge reaches it. */
export function scopeIn(frame: Frame, step: Step): Scope | undefined {
  const edges = edgesBy(frame.graph, "to").get(step.key) ?? [];
  if (edges.length === 0) return frame.passes.length > 0 || isTrigger(step) ? frame.start : undefined;
  const live = edges.filter((edge) => isLive(frame, edge));
  if (live.length === 0) return undefined;

  const ancestors = lazy(() => {
    const keys = ancestorKeys(frame.graph, step.key);
    return finished(
      frame,
      runOrder(frame.graph).filter(({ key }) => keys.has(key)),
    );
  });
  return deriveScope(frame.start, {
    lastOutput: inputOf(frame, step, live),
    state: () => mergeState(frame.start.state, resolveWrites(frame, ancestors())),
    ancestors: () => [...frame.start.ancestors, ...ancestors()],
  });
}

/** The output of the finished steps that no live edge leaves, and all that the graph wrote to state. */
export function outcomeOf(frame: Frame): { output: Json; wrote: JsonObject } {
  const outgoing = edgesBy(frame.graph, "from");
  const all = finished(frame, runOrder(frame.graph));
  const ends = all
    .filter(({ step }) => !outgoing.get(step.key)?.some((edge) => isLive(frame, edge)))
    .map(({ step, record }): [string, Json] => [step.key, record.output]);
  return { output: joined(ends), wrote: resolveWrites(frame, all) };
}
