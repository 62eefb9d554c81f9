// Which item of an earlier step each of a script's items comes from. It follows from the steps' records alone.
import { isDropped } from "@/lib/flow/dropped-output";
import { bodyOf, descendantKeys, edgesBy, findStep, portOf } from "@/lib/flow/graph";
import { isJsonObject, jsonEqual, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type { Flow, Step } from "@/lib/flow/schema";
import type { Finished, Scope } from "@/lib/flow/scope";
import { NO_ORIGIN, type Item } from "./data";
import { toItems } from "./items";
import { arrivalsAt, carries, itemPortsOf, placesOf, type Source } from "./routing";

/** For each item that a step gives, the places of the items that it was made from. */
type Pairs = (readonly number[])[];

const placesIn = (pairedItem: Json | undefined): number[] =>
  [pairedItem ?? []].flat().map((one) => Number(isJsonObject(one) ? one.item : one));

/** An item that is passed on unchanged is known by its content. */
function pairByContent(given: readonly Item[], taken: readonly Item[]): Pairs {
  const isSame = (item: Item, at: number) => item.json === taken[at]?.json || jsonEqual(item, taken[at]);
  if (given.length === taken.length && given.every(isSame)) return given.map((_, at) => [at]);
  const places = new Map<string, number[]>();
  for (const [at, item] of taken.entries()) {
    const text = stringifyJson(item);
    if (!places.get(text)?.push(at)) places.set(text, [at]);
  }
  return given.map((item) => places.get(stringifyJson(item)) ?? []);
}

function pairsOf(given: readonly Item[], taken: readonly Item[], maker?: Finished): Pairs {
  if (taken.length === 1) return given.map(() => [0]);
  const step = maker?.record.status === "succeeded" && !maker.step.disabled ? maker.step : undefined;
  if (step && (itemPortsOf(step) || (step.kind === "code" && step.config.style === "n8n")))
    return given.map(({ pairedItem }) => placesIn(pairedItem));
  const pairs = pairByContent(given, taken);
  // As in n8n, a script that gives as many items as it took is taken to keep their order, unless it is seen not to.
  const goesThroughItems = step && (step.kind === "code" || bodyOf(step)) && given.length === taken.length;
  const keepsOrder = goesThroughItems && pairs.every((places, at) => places.length === 0 || places[0] === at);
  return keepsOrder ? given.map((_, at) => [at]) : pairs;
}

/** The live edges that lead to this step. */
function sourcesOf(flow: Flow, key: string, finished: ReadonlyMap<string, Finished>): (Source & Finished)[] {
  const graph = findStep(flow, key)?.graph;
  const edges = ((graph && edgesBy(graph, "to").get(key)) ?? []).filter(({ from }) => finished.has(from));
  const sources = edges.map((edge) => ({ ...(finished.get(edge.from) as Finished), port: portOf(edge) }));
  return sources.length === 1 ? sources : sources.filter(carries);
}

export const parentsOf = (flow: Flow, key: string, finished: ReadonlyMap<string, Finished>): Finished[] => [
  ...new Set(sourcesOf(flow, key, finished).map(({ step }) => finished.get(step.key) as Finished)),
];

/** The origins of an item that came by a branch which the step in question is not on. */
const ELSEWHERE: readonly number[] = [];

/** Items with the same ancestors share one list, so a list of many is followed once. */
function follow(before: Pairs, pairs: Pairs): Pairs {
  const followed = new Map<readonly number[], readonly number[]>();
  return before.map((places) => {
    if (places.length === 1) return pairs[places[0] as number] ?? [];
    if (!followed.has(places)) {
      const lists = [...new Set(places.map((place) => pairs[place] ?? []))].filter((list) => list !== ELSEWHERE);
      const isLost = places.length === 0 || lists.some(({ length }) => length === 0);
      followed.set(places, isLost ? [] : lists.length === 0 ? ELSEWHERE : [...new Set(lists.flat())]);
    }
    return followed.get(places) as number[];
  });
}

interface Traced {
  items: readonly Item[];
  origins: Pairs;
}

/** Follows items back to the step `target`. The way ends at a join, unless the step there routes items. */
export function traceTo(flow: Flow, target: string, finished: ReadonlyMap<string, Finished>, reader?: Reader) {
  const home = findStep(flow, target)?.graph;
  const later = home && descendantKeys(home, target);
  const innermost = reader && findStep(flow, reader.key)?.loops.at(-1);
  const known = new Map<string, Pairs>();

  function ofPass(loop: Step, first: string): Traced | undefined {
    const outer = ofInput(loop.key);
    if (!outer) return undefined;
    const pass = loop === innermost ? reader?.pass : undefined;
    const part = (start: number, count: number) => ({
      items: outer.items.slice(start, start + count),
      origins: outer.origins.slice(start, start + count),
    });
    if (!itemPortsOf(loop)) {
      const [parent] = parentsOf(flow, loop.key, finished);
      const list = parent?.record.output;
      if (!pass || !Array.isArray(list) || Array.isArray(pass.item)) return undefined;
      if (!jsonEqual(list[pass.index], pass.item)) return undefined;
      return { items: toItems(pass.item), origins: part(pass.index, 1).origins };
    }
    const size = Number(loop.config.batch);
    if (pass) return part(pass.index * size, size);
    // A scope has only the innermost pass, so an outer loop's batch is known by its content.
    const given = toItems(finished.get(first)?.record.output ?? []);
    const isBatch = (_: Item, start: number) =>
      start % size === 0 && given.every(({ json }, at) => jsonEqual(json, outer.items[start + at]?.json));
    const [start, other] = outer.items.flatMap((item, at) => (isBatch(item, at) ? at : []));
    return start === undefined || other !== undefined ? undefined : part(start, size);
  }

  function ofInput(key: string): Traced | undefined {
    const placed = findStep(flow, key);
    if (!placed) return undefined;
    const loop = edgesBy(placed.graph, "to").get(key)?.length === 0 && placed.loops.at(-1);
    if (loop) return ofPass(loop, key);
    const sources = sourcesOf(flow, key, finished);
    const [first] = sources;
    if (!first || sources.some(({ record }) => isDropped(record.output))) return undefined;
    if (!itemPortsOf(placed.step)) {
      if (sources.some(({ step }) => step !== first.step)) return undefined;
      if (!placesOf(first)) return { items: toItems(first.record.output), origins: ofOutput(first.step.key) };
    }
    const arrivals = arrivalsAt(placed.step, sources);
    return {
      items: arrivals.map(({ item }) => item),
      origins: arrivals.map((one) => ofOutput(one.key)[one.place] ?? []),
    };
  }

  function ofOutput(key: string): Pairs {
    if (known.has(key)) return known.get(key) as Pairs;
    const maker = finished.get(key) as Finished;
    const given = toItems(maker.record.output);
    const isOnTheWay = key !== target && (findStep(flow, key)?.graph !== home || later?.has(key));
    const input = isOnTheWay ? ofInput(key) : undefined;
    const pairs = isOnTheWay
      ? input && follow(pairsOf(given, input.items, maker), input.origins)
      : given.map((_, at) => (key === target ? [at] : ELSEWHERE));
    known.set(key, pairs ?? []);
    return pairs ?? [];
  }
  return { ofInput, ofOutput };
}

interface Reader {
  key: string;
  pass: Scope["pass"];
}

/** Gives, for an earlier step's key, the origin there of each of the script's items. */
export const traceOrigins =
  (flow: Flow, stepKey: string, scope: Scope, finished: ReadonlyMap<string, Finished>) =>
  (key: string): number[] => {
    const input = traceTo(flow, key, finished, { key: stepKey, pass: scope.pass }).ofInput(stepKey);
    const origins = input ? follow(pairsOf(toItems(scope.lastOutput), input.items), input.origins) : [];
    return origins.map(([only = NO_ORIGIN, other]) => (other === undefined ? only : NO_ORIGIN));
  };
