import { isJsonObject, type Json, type JsonObject } from "./json";
import { percentEncode } from "./template-http";

/** How a nested value is written: as JSON text, or as `a[b][0]=…`. */
export const FORM_STYLES = ["json", "brackets"] as const;
export type FormStyle = (typeof FORM_STYLES)[number];

type Pair = [name: string, value: Json];

const repeated = ([name, value]: Pair): Pair[] => (Array.isArray(value) ? value : [value]).map((item) => [name, item]);

function bracketed([name, value]: Pair): Pair[] {
  if (!Array.isArray(value) && !isJsonObject(value)) return [[name, value]];
  // `ids[]` already says how its items are named.
  const nameOf = (key: string) => (Array.isArray(value) && name.endsWith("[]") ? name : `${name}[${key}]`);
  return Object.entries<Json>(value).flatMap(([key, item]) => bracketed([nameOf(key), item]));
}

/** A query or a form's body. `null` is left out, and without brackets an array repeats its name. */
export const encodePairs = (pairs: JsonObject, style: FormStyle = "json"): string =>
  Object.entries(pairs)
    .flatMap(style === "brackets" ? bracketed : repeated)
    .flatMap(([name, value]) => (value === null ? [] : `${percentEncode(name)}=${percentEncode(value)}`))
    .join("&");
