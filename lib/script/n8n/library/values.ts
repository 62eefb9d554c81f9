import type * as Luxon from "luxon";
import { REFUSAL } from "../data";

export type Fields = Record<string, unknown>;
export interface Item {
  json: Fields;
  binary?: Fields;
  pairedItem?: unknown;
}

export function fail(message: string): never {
  throw Object.defineProperty(new Error(message), REFUSAL, { value: true });
}

/** The style's own globals, which load their bundles when first read. */
export const global = <Value>(name: string) => Reflect.get(globalThis, name) as Value;
export const dates = () => global<typeof Luxon.DateTime>("DateTime");

export const isMissing = (given: unknown): given is null | undefined => given === undefined || given === null;
export const isBlank = (given: unknown): boolean => isMissing(given) || given === "";
export const isObject = (given: unknown): given is Fields =>
  typeof given === "object" && given !== null && !Array.isArray(given);
export const isDateTime = (given: unknown): given is Luxon.DateTime =>
  isObject(given) && given.isLuxonDateTime === true;

/** An expression that fails has no value, unless it asks for an item or a step that cannot be had. */
export function value<Value>(evaluate: () => Value): Value | undefined {
  try {
    return evaluate();
  } catch (error) {
    if (isObject(error) && REFUSAL in error) throw error;
    return undefined;
  }
}

const fill =
  (write: (given: unknown) => string) =>
  (parts: readonly string[], ...values: unknown[]) =>
    parts.reduce((whole, part, at) => whole + write(values[at - 1]) + part);

/** Text in which a missing value is nothing. */
export const text = fill((given) => (isMissing(given) || Number.isNaN(given) ? "" : String(given)));

/** Text in which an object is its JSON. */
export const json = fill((given) => (typeof given === "object" && given ? JSON.stringify(given) : String(given)));

/** Equal for equal data, whatever the order of its fields. */
export const fingerprint = (given: unknown): string =>
  JSON.stringify([given === undefined, given], (_, part: unknown) =>
    typeof part === "bigint"
      ? `${part}n`
      : isObject(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part,
  );

export function copy<Value>(given: Value): Value {
  if (typeof given !== "object" || given === null) return given;
  if (Array.isArray(given)) return given.map(copy) as Value;
  if (typeof (given as Fields).toJSON === "function") return given;
  const twin = { ...given } as Fields;
  for (const name in twin) if (typeof twin[name] === "object") twin[name] = copy(twin[name]);
  return twin as Value;
}

/** Names with commas between them, or a list of names. */
export const namesIn = (given: unknown): string[] =>
  (Array.isArray(given) ? given : String(given ?? "").split(",")).map((name) => String(name).trim()).filter(Boolean);

export const pairedWith = (items: readonly Item[]) => items.flatMap(({ pairedItem }) => pairedItem ?? []);

/** A field that has the whole name wins over a path. */
function keysOf(holder: unknown, path: string, dots: boolean): string[] {
  if (!dots || !/[.[]/.test(path) || (isObject(holder) && Object.hasOwn(holder, path))) return [path];
  const keys = path.matchAll(/\[(["'])(.*?)\1\]|\[([^\]]*)\]|([^.[\]]+)|(?<=^|\.)(?=\.|$)/g);
  return Array.from(keys, ([, , quoted, index, name]) => quoted ?? index ?? name ?? "");
}

const follow = (holder: unknown, keys: string[]) =>
  keys.reduce((found, key) => (isMissing(found) ? undefined : (found as Fields)[key]), holder);

export const getPath = (holder: unknown, path: string, dots = true): unknown =>
  follow(holder, keysOf(holder, path, dots));

export function setPath(holder: Fields, path: string, given: unknown, dots = true): void {
  const keys = keysOf(holder, path, dots);
  if (keys.includes("__proto__")) return;
  let inner = holder;
  for (const [at, key] of keys.slice(0, -1).entries()) {
    const isThere = Object.hasOwn(inner, key) && typeof inner[key] === "object" && inner[key] !== null;
    if (!isThere) inner[key] = /^(0|[1-9]\d*)$/.test(keys[at + 1] as string) ? [] : {};
    inner = inner[key] as Fields;
  }
  inner[keys.at(-1) as string] = given;
}

export function unsetPath(holder: Fields, path: string, dots = true): void {
  const keys = keysOf(holder, path, dots);
  const inner = follow(holder, keys.slice(0, -1));
  if (typeof inner === "object" && inner) Reflect.deleteProperty(inner, keys.at(-1) as string);
}
