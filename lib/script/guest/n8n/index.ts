// The `n8n` style inside a guest. Nothing here depends on the runtime.
import type * as Luxon from "luxon";
import type { JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { N8N_DATA, PLAIN_NAMES, type Item, type N8nData } from "@/lib/script/n8n/data";
import type { Frame, ScriptFunction } from "@/lib/script/prepare/frame";
import type { N8nNeeds } from "@/lib/script/prepare/n8n";
import type { GuestHost } from "../host";
import { defineHidden, defineLazyGlobal } from "../web/define";
import { createEarlierSteps, type Cursor } from "./earlier-steps";
import { addHelpers } from "./helpers";
import { lacking, refuse } from "./refuse";
import { toItem, toItems, type Returned } from "./returned";
import { openStaticData } from "./static-data";

interface Surroundings {
  isForEach: boolean;
  names: JsonObject;
  needs: N8nNeeds;
  call: GuestHost["call"];
  require(specifier: string): unknown;
}

const LACKING = ["$jmespath", "$jmesPath", "$evaluateExpression", "$secrets", "$parameter", "$nodeVersion"];

function defineDates({ require, needs }: Surroundings, timeZone: string) {
  const luxon = lazy(() => {
    const library = require("luxon") as typeof Luxon;
    library.Settings.defaultZone = timeZone;
    return library;
  });
  // A script that imports Luxon itself gets the step's zone too.
  if (timeZone !== "UTC" && needs.bundles.includes("luxon")) luxon();
  for (const name of ["DateTime", "Duration", "Interval"] as const) defineLazyGlobal(name, () => luxon()[name]);
  defineLazyGlobal("$now", () => luxon().DateTime.now());
  defineLazyGlobal("$today", () => luxon().DateTime.now().startOf("day"));
}

/** Defines the style's names. Gives what moves them on to a run, and to an item of it. */
function defineNames(data: N8nData, around: Surroundings) {
  const { items: all = [], routing } = data;
  const at: Cursor = { run: 0, start: 0, count: data.count, index: 0 };
  const { $, itemsOf, nodesAt, keyOf } = createEarlierSteps(data, at);
  let items: Item[] = [];
  // The script may sort or empty `items`.
  let inOrder: Item[] = [];
  let sources: (string[] | undefined)[] = [];
  const $input = {
    all: () => items,
    first: () => items[0],
    last: () => items.at(-1),
    get item() {
      return inOrder[at.index];
    },
    from(step: unknown, port?: string) {
      const key = keyOf(step);
      const fits = (source?: string[]) => source?.[0] === key && (port === undefined || source?.[1] === port);
      if (!routing?.sources.some(fits))
        refuse(`$input.from needs a step that merges, with an edge from ${key}${port ? `'s port ${port}` : ""}.`);
      return inOrder.filter((_, index) => fits(sources[index]));
    },
  };
  const own = (Reflect.get(globalThis, "helpers") as object | undefined) ?? {};
  const helpers = addHelpers(around, own, (index) => inOrder[index]);
  defineHidden(globalThis, {
    ...Object.fromEntries(PLAIN_NAMES.map((name) => [name, data[name]])),
    $execution: lacking({ ...data.$execution }, "$execution.", ["customData", "resumeUrl", "resumeFormUrl"]),
    $prevNode: lacking({ ...data.$prevNode }, "$prevNode.", ["outputIndex", "runIndex"]),
    $input: lacking($input, "$input.", ["params", "context"]),
    $node: nodesAt(() => at.index),
    $item: (index: number) => ({ $node: nodesAt(() => index), $json: inOrder[index]?.json }),
    $items: (label?: string, branch?: number, run?: number) => (label ? itemsOf(label, branch, run) : items),
    ...{ $, items, helpers, $helpers: helpers, require: around.require },
  });
  lacking(globalThis, "", LACKING);
  defineDates(around, data.timeZone);
  defineLazyGlobal("n8n", () => around.require("runnel/n8n"));

  return {
    /** Gives the position of each item's `json`. */
    beginRun(run: number, start: number, count: number) {
      Object.assign(at, { run, start, count });
      items = all.slice(start, start + count);
      inOrder = [...items];
      sources = items.map(({ from }) => from);
      Object.assign(globalThis, { items, $runIndex: (data.$runIndex ?? 0) + run });
      const places = new Map<unknown, number>();
      for (const [index, item] of items.entries()) {
        item.pairedItem = { item: index };
        delete item.run;
        delete item.from;
        delete item.port;
        places.set(item.json, index);
      }
      return places;
    },
    moveTo(index: number) {
      const item = inOrder[(at.index = index)];
      Object.assign(globalThis, { $itemIndex: index, $json: item?.json, $binary: item?.binary ?? {} });
      if (around.isForEach) Object.assign(globalThis, { item });
    },
  };
}

async function runForEach(
  script: ScriptFunction,
  frame: Frame,
  count: number,
  moveTo: (index: number) => void,
  mayGiveSeveral: boolean,
) {
  const given: Returned[] = [];
  for (let index = 0; index < count; index++) {
    moveTo((frame.itemIndex = index));
    const value = await script(frame);
    if (value === null) continue;
    if (Array.isArray(value) && !mayGiveSeveral)
      refuse("The script runs for each item, and returns a list. Return one item, or run it once for all.");
    if (value === frame.none || value === undefined)
      refuse("The script returns nothing. Return an item, or null to drop it.");
    for (const one of Array.isArray(value) ? value : [value]) {
      const item = toItem(one, "The returned value");
      item.pairedItem = { item: index };
      given.push(item);
    }
  }
  frame.itemIndex = undefined;
  return given;
}

/** A pairing within one run, as one with all of the step's items. */
function shifted(paired: unknown, start: number): unknown {
  if (Array.isArray(paired)) return paired.map((one) => shifted(one, start));
  const place = typeof paired === "number" ? paired : (paired as { item?: number } | undefined)?.item;
  return place === undefined ? undefined : { item: place + start };
}

/** The script with n8n's names around it. It gives items, whether it runs once or for each. */
export const withItems =
  (script: ScriptFunction, around: Surroundings): ScriptFunction =>
  async (frame) => {
    const data = around.names[N8N_DATA] as unknown as N8nData;
    const { routing } = data;
    const { beginRun, moveTo } = defineNames(data, around);
    const save = around.needs.staticData ? await openStaticData(around.call, data.stepKey) : undefined;

    async function runOnce(places: Map<unknown, number>, count: number) {
      moveTo(0);
      const value = await script(frame);
      return toItems(value === frame.none ? undefined : value, places, count);
    }
    const all: Returned[] = [];
    let start = 0;
    for (const [run, length] of (routing?.runs ?? [data.count]).entries()) {
      const count = routing?.once ? Math.min(length, 1) : length;
      const places = beginRun(run, start, count);
      const given = await (around.isForEach
        ? runForEach(script, frame, count, moveTo, Boolean(routing))
        : runOnce(places, count));
      for (const item of given) {
        if (item.port === undefined) continue;
        if (!routing?.outputs.includes(item.port as string))
          refuse(`An item has the port "${item.port}", which is not among the step's outputs.`);
        if (item.port === routing.outputs[0]) item.port = undefined;
      }
      if (routing?.alwaysOutput && given.every(({ port }) => port !== undefined))
        given.push({ json: {}, pairedItem: Array.from({ length: count }, (_, item) => ({ item })) });
      for (const item of given)
        all.push(run > 0 ? { ...item, run, pairedItem: shifted(item.pairedItem, start) } : item);
      start += length;
    }
    await save?.();
    return all;
  };
