/** What passes between steps. An integer beyond 2^53 is a `bigint`. Values are shared, so never change one. */
export type Json = null | boolean | number | bigint | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

/** An object that is still being built, and that nothing else holds yet. */
export type JsonDraft = Record<string, Json>;

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Keys and array indexes leading into a value. */
export type Path = readonly (string | number)[];

/** Follows own fields only, so `constructor` finds nothing. An array has its indexes and `length`. */
export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const key of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

export const isIdentifier = (name: string): boolean => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);

/** A path as JavaScript and templates write it: `input.lines[0]["unit price"]`. */
export const formatPath = (path: Path): string =>
  path
    .map((key, at) =>
      typeof key === "string" && isIdentifier(key) ? `${at ? "." : ""}${key}` : `[${JSON.stringify(key)}]`,
    )
    .join("");

/** Equality by content. The order of an object's keys does not count. */
export function jsonEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => jsonEqual(item, b[at]));
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && jsonEqual(a[key], b[key]))
  );
}
