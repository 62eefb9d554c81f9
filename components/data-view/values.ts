import type { FileValue } from "@/lib/flow/file";
import type { Json, JsonObject, Path } from "@/lib/flow/json";

export type Container = Json[] | JsonObject;
export type Key = string | number;

export const isContainer = (value: Json): value is Container => typeof value === "object" && value !== null;

// Listing the keys of a very large object is slow, and values never change, so it is done once.
const objectKeys = new WeakMap<JsonObject, string[]>();

export function keysOf(object: JsonObject): string[] {
  const keys = objectKeys.get(object) ?? Object.keys(object);
  objectKeys.set(object, keys);
  return keys;
}

export const sizeOf = (container: Container): number =>
  (Array.isArray(container) ? container : keysOf(container)).length;

export const childOf = (container: Container, key: Key): Json => (container as Record<Key, Json>)[key] as Json;

export function* childKeys(container: Container): Generator<Key> {
  yield* Array.isArray(container) ? container.keys() : keysOf(container);
}

export function take<Item>(items: Iterable<Item>, limit: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= limit) break;
  return taken;
}

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** A value on one line of about `room` characters, at a cost that does not depend on its size. `isBare` picks texts to leave unquoted. */
export function previewOf(value: Json, room = 120, isBare?: (path: Path) => boolean): string {
  if (typeof value === "string") {
    const text = clip(value, Math.max(room, 12));
    return isBare?.([]) ? text : JSON.stringify(text);
  }
  if (!isContainer(value)) return String(value);
  const isArray = Array.isArray(value);
  const parts: string[] = [];
  let left = room - 4;
  for (const key of childKeys(value)) {
    const name = isArray ? "" : `${clip(String(key), 40)}: `;
    const isBareBelow = isBare && ((path: Path) => isBare([key, ...path]));
    const part = left > 0 ? name + previewOf(childOf(value, key), left - name.length, isBareBelow) : "…";
    parts.push(part);
    if (left <= 0) break;
    left -= part.length + 2;
  }
  if (isArray) return `[${parts.join(", ")}]`;
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "{}";
}

export function colourOf(value: Json): string {
  if (typeof value === "string") return "text-type-string";
  if (typeof value === "boolean") return "text-type-boolean";
  if (value === null) return "text-type-null";
  return isContainer(value) ? "text-faint" : "text-type-number";
}

export const fileNameOf = ({ filename }: FileValue): string => filename || "file";
