// The `n8n` style inside a guest. Nothing here depends on the runtime.
import type * as Luxon from "luxon";
import type { JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { N8N_DATA, type Item, type N8nData } from "@/lib/script/n8n/data";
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
  needs: N8nNeeds;
  call: GuestHost["call"];
  require(specifier: string): unknown;
}

const LACKING = ["$jmespath", "$jmesPath", "$evaluateExpression", "$secrets", "$parameter", "$nodeVersion"];
const LACKING_MEMBERS = {
  $execution: ["customData", "resumeUrl", "resumeFormUrl"],
  $prevNode: ["outputIndex", "runIndex"],
};

/** Gives what a run calls first. */
function defineDates({ require, needs }: Surroundings, timeZone: () => string) {
  const luxon = lazy(() => {
    const library = require("luxon") as typeof Luxon;
    library.Settings.defaultZone = timeZone();
    return library;
  });
  for (const name of ["DateTime", "Duration", "Interval"] as const) defineLazyGlobal(name, () => luxon()[name]);
  defineLazyGlobal("$now", () => luxon().DateTime.now());
  defineLazyGlobal("$today", () => luxon().DateTime.now().startOf("day"));
  // A script that imports Luxon itself gets the step's zone too.
  return () => void (timeZone() !== "UTC" && needs.bundles.includes("luxon") && luxon());
}

/** Defines the style's names, ahead of any data. Gives what moves them on to the data, to a run, and to an item of it. */
function defineNames(around: Surroundings) {
  const globals = globalThis as Record<string, unknown>;
  let data: N8nData;
  const at: Cursor = { run: 0, start: 0, count: 0, index: 0 };
  const earlier = lazy(() => createEarlierSteps(data, at));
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
      const key = earlier().keyOf(step);
      const fits = (source?: string[]) => source?.[0] === key && (port === undefined || source?.[1] === port);
      if (!data.routing?.sources.some(fits))
        refuse(`$input.from needs a step that merges, with an edge from ${key}${port ? `'s port ${port}` : ""}.`);
      return inOrder.filter((_, index) => fits(sources[index]));
    },
  };
  const helpers = addHelpers(around, (globals.helpers as object | undefined) ?? {}, (index) => inOrder[index]);
  defineHidden(globalThis, {
    $: (name: unknown) => earlier().$(name),
    $input: lacking($input, "$input.", ["params", "context"]),
    $item: (index: number) => ({ $node: earlier().nodesAt(() => index), $json: inOrder[index]?.json }),
    $items: (label?: string, branch?: number, run?: number) => (label ? earlier().itemsOf(label, branch, run) : items),
    ...{ items, $runIndex: 0, helpers, $helpers: helpers, require: around.require },
  });
  for (const name of ["$vars", "$env", "$workflow"] as const) defineLazyGlobal(name, () => data[name]);
  for (const [name, members] of Object.entries(LACKING_MEMBERS))
    defineLazyGlobal(name, () => lacking({ ...data[name as keyof typeof LACKING_MEMBERS] }, `${name}.`, members));
  defineLazyGlobal("$node", () => earlier().nodesAt(() => at.index));
  lacking(globalThis, "", LACKING);
  const setZone = defineDates(around, () => data.timeZone);
  if (around.needs.bundles.includes("n8n")) defineHidden(globalThis, { n8n: around.require("runnel/n8n") });
  else defineLazyGlobal("n8n", () => around.require("runnel/n8n"));

  return {
    begin(given: N8nData) {
      data = given;
      setZone();
    },
    /** Gives the position of each item's `json`. */
    beginRun(run: number, start: number, count: number) {
      [at.run, at.start, at.count] = [run, start, count];
      globals.items = items = data.items?.slice(start, start + count) ?? [];
      globals.$runIndex = (data.$runIndex ?? 0) + run;
      inOrder = items.slice();
      sources = items.map(({ from }) => from);
      const places = new Map<unknown, number>();
      items.forEach((item, index) => {
        item.pairedItem = { item: index };
        delete item.run;
        delete item.from;
        delete item.port;
        places.set(item.json, index);
      });
      return places;
    },
    moveTo(index: number) {
      const item = inOrder[(at.index = index)];
      globals.$itemIndex = index;
      globals.$json = item?.json;
      globals.$binary = item?.binary ?? {};
      if (around.isForEach) globals.item = item;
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

/** Puts n8n's names around the script. Given a job's names, it gives items, whether it runs once or for each. */
export function withItems(script: ScriptFunction, around: Surroundings): (names: JsonObject) => ScriptFunction {
  const { begin, beginRun, moveTo } = defineNames(around);
  return (names) => async (frame) => {
    const data = names[N8N_DATA] as unknown as N8nData;
    const { routing } = data;
    begin(data);
    const save = around.needs.staticData ? await openStaticData(around.call, data.stepKey) : undefined;

    async function runOnce(places: Map<unknown, number>, count: number) {
      moveTo(0);
      const value = await script(frame);
      return toItems(value === frame.none ? undefined : value, places, count);
    }
    const all: Returned[] = [];
    let start = 0;
    for (const [run, length] of (routing?.runs ?? [data.items?.length ?? data.count ?? 0]).entries()) {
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
}
