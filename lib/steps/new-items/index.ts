import { ListPlus } from "lucide";
import { z } from "zod";
import { allSteps } from "@/lib/flow/graph";
import { isJsonObject, valueAt, type Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { jsonSchema } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillValue, solePlaceholder } from "@/lib/flow/template";
import { defineStep } from "../define-step";
import { field, optionsOf } from "../field";
import { problemIf } from "../problems";
import { takeNewItems } from "./take";

const KIND = "new-items";
const SAMPLE_ITEMS = 3;

const fillItems = (items: Json, scope: Scope) => fillValue(typeof items === "string" ? items.trim() : items, scope);

const describe = (value: Json | undefined) =>
  isJsonObject(value)
    ? `an object with the fields ${Object.keys(value).slice(0, 10).join(", ")}`
    : jsonToText(value ?? null).slice(0, 50) || "empty text";

const inOrder = (value: Json): Json => {
  if (Array.isArray(value)) return value.map(inOrder);
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(fields.map(([name, one]) => [name, inOrder(one)]));
};

/** As text, so that 7 and "7" are one item. A field whose name has a dot in it comes before a path. */
function keyOf(item: Json, index: number, key: string): string {
  const found = valueAt(item, [key]) ?? valueAt(item, key.match(/[^.[\]"']+/g) ?? []);
  if (found !== undefined && found !== null && found !== "") return jsonToText(inOrder(found));
  throw stepError(
    "config",
    `The item at index ${index} has no ${key ? `"${key}"` : "value"}: it is ${describe(item)}.`,
  );
}

export const newItems = defineStep({
  kind: KIND,
  label: "New items",
  description: "Keep only the items that this flow has not seen",
  icon: { shape: ListPlus, tone: "info" },
  group: "Data",
  tiedToFlow: "remembers what this flow has seen",
  keywords: ["dedupe", "duplicates", "poll", "unseen", "once", "watch", "trigger"],
  config: z.object({
    items: field(z.union([z.string(), z.array(jsonSchema)]).default("{{last_output}}"), {
      label: "Items",
      control: "template",
      help: "An array, by default last_output. The new ones count as seen once the run succeeds.",
      placeholder: "{{last_output.orders}}",
    }),
    key: field(z.string().default("id"), {
      label: "Told apart by",
      control: "text",
      help: "A path in each item, such as id or order.number. A dot alone compares whole items.",
      placeholder: "id",
    }),
    first: field(z.enum(["all", "none"]).default("all"), {
      label: "The first time",
      control: "select",
      options: optionsOf({ all: "Give all the items", none: "Give none, and only remember them" }),
    }),
  }),
  reach: () => [],
  asksServer: true,
  ports: () => ["out", "none"],
  summary: ({ items, key }) => `${typeof items === "string" ? items : `${items.length} items`} by ${key || "value"}`,
  check: ({ items }) =>
    problemIf(
      typeof items === "string" &&
        !solePlaceholder(items.trim()) &&
        "This is text, and the step needs an array. Write one placeholder, as in {{last_output.orders}}.",
      { code: "INVALID_SETTING", field: "items", severity: "error" },
    ),
  sampleOutput(config, scope) {
    const items = fillItems(config.items, scope);
    return Array.isArray(items) && items.length > 0 ? items.slice(0, SAMPLE_ITEMS) : undefined;
  },
  async run({ config, scope, flow, host, call }) {
    const items = fillItems(config.items, scope);
    if (!Array.isArray(items)) throw stepError("config", `New items needs an array, and got ${describe(items)}.`);
    if (items.length > host.limits.loopItems)
      throw stepError("size", `There are ${items.length} items, and the limit is ${host.limits.loopItems}.`);
    const byKey = new Map<string, Json>();
    for (const [index, item] of items.entries()) {
      const key = keyOf(item, index, config.key.trim());
      if (!byKey.has(key)) byKey.set(key, item);
    }
    const steps = allSteps(flow).flatMap(({ step }) => (step.kind === KIND ? step.key : []));
    const taken = new Set(await call(takeNewItems, { keys: [...byKey.keys()], first: config.first, steps }));
    const output = [...byKey].filter(([key]) => taken.has(key)).map(([, item]) => item);
    return { output, port: output.length > 0 ? "out" : "none" };
  },
});
