// The names that the guest makes in the `n8n` style. `$input` stands for its items, and `$` for each step's by label.
import type { JsonObject } from "@/lib/flow/json";
import type { Flow } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { isItem } from "@/lib/script/n8n/data";
import { toItems } from "@/lib/script/n8n/items";
import { library } from "@/lib/script/n8n/library";
import { itemsByLabel } from "@/lib/script/n8n/steps";
import { writeNote } from "./data-types";
import { fieldOf, fieldsOf, itemsOf, UNKNOWN, type ScopeName, type Shape } from "../shapes/shape";

/** Whether the guest adds this member to an item, or to the list that stands for a step. The data does not show it. */
export const isMadeMember = (key: string, { samples: [sample] }: Shape): boolean =>
  Array.isArray(sample)
    ? ["item", "isExecuted"].includes(key)
    : sample !== undefined && isItem(sample) && ["binary", "pairedItem", "data"].includes(key);

export function itemValues(flow: Flow, stepKey: string, scope: Scope): JsonObject {
  const steps = itemsByLabel({ flow, stepKey, scope });
  const entries = steps.flatMap(({ label, step, items }) => [label, step.key].map((name) => [name, items]));
  return { $input: toItems(scope.lastOutput), $: Object.fromEntries(entries) };
}

/** A script that runs for each item meets all of them under these names. */
export function withEachItem(names: ScopeName[]): ScopeName[] {
  const item = itemsOf(names.find(({ name }) => name === "items")?.shape ?? UNKNOWN);
  const shapes = new Map([
    ["$json", fieldOf(item, "json")],
    ["$binary", fieldOf(item, "binary")],
  ]);
  return [
    ...names.filter(({ name }) => name !== "item").map((one) => ({ ...one, shape: shapes.get(one.name) ?? one.shape })),
    { name: "item", description: "The current item", shape: item },
  ];
}

const declareAll = (names: string[], gives: string) =>
  names.map((name) => `${name}(...values: any[]): ${gives};`).join(" ");

const TESTS = Object.entries(library.is)
  .map(([type, tests]) => `${type}(value: any): {${declareAll(Object.keys(tests(undefined)), "boolean")}};`)
  .join("\n");

const HELPERS = Object.entries(library)
  .filter(([name]) => !["value", "is", "conditions"].includes(name))
  .map(([name, one]) =>
    typeof one === "function" ? declareAll([name], "any") : `${name}: {${declareAll(Object.keys(one), "any")}};`,
  )
  .join("\n");

export const ITEM_DECLARATIONS = `
interface Items<Item> {
  /** Every item. */ all(): Item[];
  first(): Item;
  last(): Item;
}
interface InputItems<Item> extends Items<Item> {
  /** The current item. */ item: Item;
  /** In a step that takes all edges together: the items of one edge. */ from(step: StepItems<any>, port?: string): any[];
}
interface StepItems<Item> extends Items<Item> {
  /** The item that the current one comes from. */ item: Item;
  /** The item that the input's item at this index comes from. */ itemMatching(index: number): Item;
  /** Whether the step has run before this one. */ isExecuted: boolean;
}
/** The items of an earlier step, or with no name the input's. */ declare function $items(name?: string): any[];
/** The current item's position, from 0. */ declare const $itemIndex: number;
/** The time, as a Luxon DateTime. */ declare const $now: import("luxon").DateTime;
/** The start of the day, as a Luxon DateTime. */ declare const $today: import("luxon").DateTime;
declare const DateTime: typeof import("luxon").DateTime;
declare const Duration: typeof import("luxon").Duration;
declare const Interval: typeof import("luxon").Interval;
/** An object that is kept between runs: the flow's, or this step's. */
declare function $getWorkflowStaticData(type: "global" | "node"): Record<string, any>;
type ItemTests = {${TESTS}};
/** What the steps of an imported workflow call. */
declare const n8n: {
  /** The expression's value, or undefined where it fails. */ value<Value>(expression: () => Value): Value;
  /** Tests by type, as in n8n.is.number(total).gt(5). */ is: ItemTests;
  conditions(manner: { loose?: boolean; ignoreCase?: boolean; version?: number }): ItemTests;
${HELPERS}
};`;

/** Real Node.js has its own. */
export const REQUIRE_DECLARATION = `
/** Loads one of Runnel's libraries or modules of Node.js. */ declare function require(name: string): any;`;

/** The declaration of `$input` or `$`, whose data has this type. */
export function declareItems({ name, shape }: ScopeName, type: string): string | undefined {
  if (name === "$input")
    return `declare let ${writeNote(shape, "The previous step's items")}$input: InputItems<(${type})[number]>;`;
  if (name !== "$") return undefined;
  const labels = [...fieldsOf(shape).keys()].map((label) => JSON.stringify(label)).join(" | ") || "never";
  return `/** An earlier step, by its name. */
declare function $<Name extends ${labels}>(name: Name): StepItems<(${type})[Name][number]>;
declare function $(name: string): StepItems<any>;`;
}
