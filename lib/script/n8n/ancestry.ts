// Which item of an earlier step each of a script's items comes from. It follows from the steps' records alone.
import { isDropped } from "@/lib/flow/dropped-output";
import { bodyOf, edgesBy, findStep, portOf } from "@/lib/flow/graph";
import { isJsonObject, jsonEqual, type Json } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { lazy } from "@/lib/flow/lazy";
import type { Flow } from "@/lib/flow/schema";
import type { Finished, Scope } from "@/lib/flow/scope";
import { NO_ORIGIN, type Item } from "./data";
import { toItems } from "./items";

/** For each item that a step gives, the places of the items that it was made from. */
type Pairs = (readonly number[])[];

const placesIn = (pairedItem: Json | undefined): number[] =>
  [pairedItem ?? []].flat().map((one) => Number(isJsonObject(one) ? one.item : one));

/** An item that is passed on unchanged is known by its content. */
function pairByContent(given: readonly Item[], taken: readonly Item[]): Pairs {
  if (given === taken) return given.map((_, at) => [at]);
  const places = new Map<string, number[]>();
  for (const [at, item] of taken.entries()) {
    const text = stringifyJson(item);
    if (!places.get(text)?.push(at)) places.set(text, [at]);
  }
  const pairs = given.map((item) => places.get(stringifyJson(item)) ?? []);
  const isSame = (item: Item, at: number) => jsonEqual(item, taken[at]);
  return given.length === taken.length && given.every(isSame) ? given.map((_, at) => [at]) : pairs;
}

function pairsOf(given: readonly Item[], taken: readonly Item[], maker?: Finished): Pairs {
  if (taken.length === 1) return given.map(() => [0]);
  const step = maker?.record.status === "succeeded" && !maker.step.disabled ? maker.step : undefined;
  if (step?.kind === "code" && step.config.style === "n8n") return given.map(({ pairedItem }) => placesIn(pairedItem));
  const pairs = pairByContent(given, taken);
  // As in n8n, a script that gives as many items as it took is taken to keep their order, unless it is seen not to.
  const goesThroughItems = step && (step.kind === "code" || bodyOf(step)) && given.length === taken.length;
  const keepsOrder = goesThroughItems && pairs.every((places, at) => places.length === 0 || places[0] === at);
  return keepsOrder ? given.map((_, at) => [at]) : pairs;
}

/** The earlier steps from which a live edge leads to this one. */
export function parentsOf(flow: Flow, key: string, finished: ReadonlyMap<string, Finished>): Finished[] {
  const graph = findStep(flow, key)?.graph;
  const edges = ((graph && edgesBy(graph, "to").get(key)) ?? []).filter(({ from }) => finished.has(from));
  const live = edges.filter((edge) => edges.length === 1 || finished.get(edge.from)?.record.port === portOf(edge));
  return [...new Set(live.map(({ from }) => finished.get(from) as Finished))];
}

/** One step back along the way that the items came. */
interface Link {
  key?: string;
  pairs(): Pairs;
}

/** It ends at the trigger, or where branches join, since their outputs arrive there as one object. */
function linksBack(flow: Flow, stepKey: string, scope: Scope, finished: ReadonlyMap<string, Finished>): Link[] {
  const links: Link[] = [];
  let [key, given, pass] = [stepKey, scope.lastOutput, scope.pass];
  let maker: Finished | undefined;
  const linkTo = (taken: Json, from?: Finished, pairs?: Pairs) => {
    const [output, by] = [given, maker];
    links.push({ key: from?.step.key, pairs: lazy(() => pairs ?? pairsOf(toItems(output), toItems(taken), by)) });
    [key, given, maker] = [from?.step.key ?? key, taken, from];
  };
  for (;;) {
    const placed = findStep(flow, key);
    const loop = placed && edgesBy(placed.graph, "to").get(key)?.length === 0 && placed.loops.at(-1);
    const [parent, other] = parentsOf(flow, loop ? loop.key : key, finished);
    if (!parent || other || isDropped(parent.record.output)) return links;
    const { output } = parent.record;
    if (!loop) linkTo(output, parent);
    else if (pass && Array.isArray(output) && jsonEqual(output[pass.index], pass.item) && !Array.isArray(pass.item)) {
      linkTo(pass.item);
      linkTo(output, parent, [[pass.index]]);
      pass = undefined;
    } else return links;
  }
}

/** Gives, for an earlier step's key, the origin there of each of the script's items. */
export function traceOrigins(flow: Flow, stepKey: string, scope: Scope, finished: ReadonlyMap<string, Finished>) {
  const links = linksBack(flow, stepKey, scope, finished);
  /** By depth. Items with the same ancestors share one list, so a list of many is followed once. */
  const reached: Pairs[] = [];
  function follow(before: Pairs | undefined, pairs: Pairs): Pairs {
    const followed = new Map<readonly number[], readonly number[]>();
    const next = (places: readonly number[]) => {
      if (places.length === 1) return pairs[places[0] as number] ?? [];
      if (!followed.has(places)) {
        const lists = [...new Set(places.map((place) => pairs[place] ?? []))];
        followed.set(places, lists.some(({ length }) => length === 0) ? [] : [...new Set(lists.flat())]);
      }
      return followed.get(places) as number[];
    };
    return before?.map(next) ?? pairs;
  }
  return (key: string): number[] => {
    const depth = links.findIndex((link) => link.key === key);
    while (reached.length <= depth) reached.push(follow(reached.at(-1), (links[reached.length] as Link).pairs()));
    return (reached[depth] ?? []).map(([only = NO_ORIGIN, other]) => (other === undefined ? only : NO_ORIGIN));
  };
}
