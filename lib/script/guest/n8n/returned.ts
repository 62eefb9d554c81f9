// From what a script returns to items.
import { ITEM_FIELDS } from "@/lib/script/n8n/data";
import { refuse } from "./refuse";

type Fields = Record<string, unknown>;
export interface Returned extends Fields {
  json: unknown;
  pairedItem?: unknown;
}

const { toString } = Object.prototype;
const isObject = (value: unknown): value is Fields => toString.call(value) === "[object Object]";

export function kindOf(value: unknown): string {
  if (value === undefined || value === null) return value === null ? "null" : "nothing";
  const kind = Array.isArray(value) ? "list" : toString.call(value).slice("[object ".length, -1);
  return `a ${typeof value === "object" ? kind : typeof value}`;
}

const hasFiles = ({ binary }: Fields) =>
  isObject(binary) &&
  Object.values(binary).some((file) => isObject(file) && typeof (file.data ?? (file.mimeType && file.id)) === "string");

/** A bare object becomes an item's `json`. `what` names the value in an error. */
export function toItem(value: unknown, what: string): Returned {
  if (!isObject(value)) refuse(`${what} is ${kindOf(value)}. An item is an object, as in { json: { total: 1 } }.`);
  if (!("json" in value)) {
    if (!hasFiles(value)) return { json: value };
    const { binary, pairedItem, ...json } = value;
    return { json, binary, pairedItem };
  }
  const { json, binary, pairedItem, error, port } = value;
  if (!isObject(json) || typeof json.toJSON === "function")
    refuse(
      `${what} has ${kindOf(json)} as its json, which must be a plain object. Put it in a field: { json: { value } }.`,
    );
  for (const key in value)
    if (!ITEM_FIELDS.includes(key)) refuse(`${what} has the field "${key}" beside json. Move it into json.`);
  return { json, binary: binary ?? undefined, pairedItem, error, port };
}

/** `places` has the position of each input item's `json`. */
export async function toItems(value: unknown, places: Map<unknown, number>, count: number): Promise<Returned[]> {
  if (value === null) return [];
  if (value === undefined) refuse("The script returns nothing. End it with `return items`, or `return []` for none.");
  let list = Array.isArray(value) ? (value as unknown[]) : [value];
  if (list.some((one) => one instanceof Promise)) list = await Promise.all(list);
  const items = Array.from(list, (one, at) =>
    toItem(one, Array.isArray(value) ? `Item ${at} of the returned list` : "The returned value"),
  );
  for (const [at, item] of items.entries()) {
    const byPosition = count === 1 ? 0 : count === items.length ? at : undefined;
    const paired = item.pairedItem ?? places.get(item.json) ?? byPosition;
    item.pairedItem = typeof paired === "number" ? { item: paired } : paired;
  }
  return items;
}
