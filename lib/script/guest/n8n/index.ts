// The `n8n` style inside a guest. Nothing here depends on the runtime.
import type * as Luxon from "luxon";
import type { JsonObject } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { N8N_DATA, PLAIN_NAMES, type N8nData } from "@/lib/script/n8n/data";
import type { Frame, ScriptFunction } from "@/lib/script/prepare/frame";
import type { N8nNeeds } from "@/lib/script/prepare/n8n";
import type { GuestHost } from "../host";
import { defineHidden, defineLazyGlobal } from "../web/define";
import { createEarlierSteps } from "./earlier-steps";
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

/** Defines the style's names. Gives what moves them on to an item. */
function defineNames(data: N8nData, around: Surroundings): (index: number) => void {
  const { items = [] } = data;
  let current = 0;
  const { $, itemsOf, nodesAt } = createEarlierSteps(data, () => current);
  // The script may sort or empty `items`.
  const inOrder = [...items];
  const $input = {
    all: () => items,
    first: () => items[0],
    last: () => items.at(-1),
    get item() {
      return inOrder[current];
    },
  };
  const helpers = addHelpers(around, (Reflect.get(globalThis, "helpers") as object | undefined) ?? {}, inOrder);
  defineHidden(globalThis, {
    ...Object.fromEntries(PLAIN_NAMES.map((name) => [name, data[name]])),
    $execution: lacking({ ...data.$execution }, "$execution.", ["customData", "resumeUrl", "resumeFormUrl"]),
    $prevNode: lacking({ ...data.$prevNode }, "$prevNode.", ["outputIndex", "runIndex"]),
    $input: lacking($input, "$input.", ["params", "context"]),
    $node: nodesAt(() => current),
    $item: (index: number) => ({ $node: nodesAt(() => index), $json: inOrder[index]?.json }),
    $items: (label?: string, branch?: number, run?: number) => (label ? itemsOf(label, branch, run) : items),
    ...{ $, items, helpers, $helpers: helpers, require: around.require },
  });
  lacking(globalThis, "", LACKING);
  defineDates(around, data.timeZone);

  return (index) => {
    const item = inOrder[(current = index)];
    Object.assign(globalThis, { $itemIndex: index, $json: item?.json, $binary: item?.binary ?? {} });
    if (around.isForEach) Object.assign(globalThis, { item });
  };
}

async function runForEach(script: ScriptFunction, frame: Frame, count: number, moveTo: (index: number) => void) {
  const given: Returned[] = [];
  for (let index = 0; index < count; index++) {
    moveTo((frame.itemIndex = index));
    const value = await script(frame);
    if (value === null) continue;
    if (Array.isArray(value))
      refuse("The script runs for each item, and returns a list. Return one item, or run it once for all.");
    if (value === frame.none || value === undefined)
      refuse("The script returns nothing. Return an item, or null to drop it.");
    const item = toItem(value, "The returned value");
    item.pairedItem = { item: index };
    given.push(item);
  }
  frame.itemIndex = undefined;
  return given;
}

/** The script with n8n's names around it. It gives items, whether it runs once or for each. */
export const withItems =
  (script: ScriptFunction, around: Surroundings): ScriptFunction =>
  async (frame) => {
    const data = around.names[N8N_DATA] as unknown as N8nData;
    const places = new Map<unknown, number>();
    for (const [index, item] of (data.items ?? []).entries()) {
      item.pairedItem = { item: index };
      places.set(item.json, index);
    }
    const moveTo = defineNames(data, around);
    const save = around.needs.staticData ? await openStaticData(around.call, data.stepKey) : undefined;

    async function runOnce() {
      moveTo(0);
      const value = await script(frame);
      return toItems(value === frame.none ? undefined : value, places, data.count);
    }
    const given = await (around.isForEach ? runForEach(script, frame, data.count, moveTo) : runOnce());
    await save?.();
    return given;
  };
