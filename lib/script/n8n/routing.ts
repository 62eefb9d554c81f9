// Steps that pass items as n8n's nodes do. Each item says which port it leaves by, so a pin or a record needs nothing more.
import { isDropped } from "@/lib/flow/dropped-output";
import { ERROR_PORT, OUT_PORT } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { cached } from "@/lib/flow/lazy";
import type { StepRecord } from "@/lib/flow/record";
import type { Step } from "@/lib/flow/schema";
import type { Item } from "./data";
import { toItems } from "./items";

/** In a loop over batches, the items that leave by this port go back to the loop. */
export const NEXT_PORT = "next";

/** No item leaves by it. Its edge only makes a step wait for one on another branch, which it reads. */
export const THEN_PORT = "then";

const ONE_PORT = [OUT_PORT];

/** The ports of a step that routes items, and `undefined` for any other. */
export function itemPortsOf({ kind, config }: Step): readonly string[] | undefined {
  if (kind === "loop") return config.batch === undefined ? undefined : ONE_PORT;
  return kind === "code" && config.style === "n8n" ? (config.outputs as string[] | undefined) : undefined;
}

/** One end of an edge. */
export interface Source {
  step: Step;
  record: Pick<StepRecord, "output" | "port">;
  port: string;
}

const NONE: number[] = [];

const placesByPort = cached((items: readonly Item[]) => {
  const places = new Map<string | undefined, number[]>();
  for (const [at, { port }] of items.entries()) if (!places.get(port)?.push(at)) places.set(port, [at]);
  return places;
});

/** Where in its output the items are that left by the port. `undefined` if the output left whole, or not at all. */
export function placesOf({ step, record, port }: Source): number[] | undefined {
  const ports = itemPortsOf(step);
  if (!ports || record.port === undefined || record.port === ERROR_PORT || isDropped(record.output)) return undefined;
  const byPort = placesByPort(toItems(record.output));
  const [named = NONE, unnamed] = [byPort.get(port), port === ports[0] && byPort.get(undefined)];
  return !unnamed ? named : named === NONE ? unnamed : [...named, ...unnamed].sort((a, b) => a - b);
}

export function carries(source: Source): boolean {
  const places = placesOf(source);
  return places ? places.length > 0 : source.record.port === source.port;
}

const untagged = cached((item: Item): Item => {
  const { port, from, ...rest } = item;
  return port === undefined && from === undefined ? item : rest;
});

/** What goes along an edge. */
export function carriedBy(source: Source): Json {
  const { output } = source.record;
  return placesOf(source)?.map((at) => untagged(toItems(output)[at] as Item)) ?? output;
}

export interface Arrival {
  item: Item;
  key: string;
  /** In that step's output. */
  place: number;
}

/**
 * The items of all live edges, each marked with the run of the script that gets it. Each run of each source gives one.
 * A step that merges gets the first runs of all its sources together, then the second.
 */
export function arrivalsAt({ config }: Step, sources: readonly Source[]): Arrival[] {
  const arrivals: Arrival[] = [];
  let run = -1;
  for (const source of sources) {
    const { key } = source.step;
    const items = toItems(source.record.output);
    let previous: number | undefined;
    if (config.merges) run = -1;
    for (const place of placesOf(source) ?? items.keys()) {
      const { run: own = 0, port, from, ...item } = items[place] as Item;
      if (own !== previous) run++;
      previous = own;
      const marks = { ...(run > 0 && { run }), ...(config.merges === true && { from: [key, source.port] }) };
      arrivals.push({ item: { ...item, ...marks }, key, place });
    }
  }
  return config.merges ? arrivals.sort((a, b) => (a.item.run ?? 0) - (b.item.run ?? 0)) : arrivals;
}

/** How many items each run has. */
export function runLengths(items: readonly Item[]): number[] {
  const lengths = new Map<number, number>();
  for (const { run = 0 } of items) lengths.set(run, (lengths.get(run) ?? 0) + 1);
  return lengths.size > 0 ? [...lengths.values()] : [0];
}
