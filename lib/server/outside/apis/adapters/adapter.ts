import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";
import type { Session } from "../session";

/** The arguments have the types that the app's document gives them. */
export interface Call<Params = JsonObject, Body = JsonObject> extends Session {
  /** The operation's own route, with its query and without. */
  method: string;
  url: string;
  path: string;
  params: Params;
  body: Body;
}

export interface Limited {
  limit?: number;
}

const MAX_ITEMS = 50_000;
const MAX_PAGES = 500;

/** Goes through pages until `limit` is met. A list that is longer than Runnel takes fails, and is never cut. */
export async function collect<Item, Cursor = string>(
  limit: number | undefined,
  pageOf: (
    cursor: Cursor | undefined,
    wanted: (most: number) => number,
  ) => Promise<[items: Item[] | undefined, next?: Cursor | null | false]>,
): Promise<Item[]> {
  if (limit !== undefined && limit < 1) throw stepError("config", '"limit" must be 1 or more.');
  const all: Item[] = [];
  const left = () => (limit ?? Infinity) - all.length;
  let cursor: Cursor | undefined;
  for (let page = 0; page < MAX_PAGES && all.length <= MAX_ITEMS; page++) {
    const [items = [], next] = await pageOf(cursor, (most) => Math.min(most, left()));
    all.push(...items);
    if (!next || left() <= 0) return all.slice(0, limit);
    cursor = next;
  }
  throw stepError(
    "size",
    `The list goes on after ${all.length.toLocaleString("en")} items. Narrow it, or give a limit.`,
  );
}

/** One object, or a list of them. */
export function objectsIn(name: string, given: Json): JsonObject[] {
  const all = Array.isArray(given) ? given : [given];
  const at = all.findIndex((one) => !isJsonObject(one));
  if (at < 0) return all as JsonObject[];
  throw stepError(
    "config",
    `"${name}" must be an object or a list of objects${Array.isArray(given) ? `, and item ${at + 1} is not one` : ""}.`,
  );
}
