// A link is `ORIGIN/links/PLACE/SECRET`. Its secret has a form of its own, so that it can be found wherever it is copied to.
import type { Json } from "./json";
import { parseJson, stringifyJson } from "./json-text";
import { placeId } from "./record";
import type { StepPlace } from "./run-info";

export type LinkTo = (place: StepPlace) => string;

export const SECRET_PREFIX = "rnlk";
const SECRET = `${SECRET_PREFIX}[0-9a-f]{64}`;
const [STAND_IN_ORIGIN, HIDDEN] = ["https://runnel.invalid", "hidden"];

const WHOLE = new RegExp(String.raw`https?://[^\s/"'<>]{1,300}/links/([\w.%]{1,500})/${SECRET}`, "g");
const ENCODED = new RegExp(
  String.raw`https?%3A%2F%2F(?:[\w.-]|%3A|%5B|%5D){1,300}%2Flinks%2F([\w.%]{1,500}?)%2F${SECRET}`,
  "g",
);
const BARE = new RegExp(SECRET, "g");

export const linkAt = (origin: string, { key, passes }: StepPlace, secret: string): string =>
  `${origin}/links/${encodeURIComponent(placeId(key, passes))}/${secret}`;

/** What a preview and a replay have, and what is shown in place of a real link. It leads nowhere. */
export const standInLink: LinkTo = (place) => linkAt(STAND_IN_ORIGIN, place, HIDDEN);

/** The text with each link's stand-in in its place. */
export function withoutLinks(text: string): string {
  if (!text.includes(SECRET_PREFIX)) return text;
  return text
    .replace(WHOLE, `${STAND_IN_ORIGIN}/links/$1/${HIDDEN}`)
    .replace(ENCODED, `${encodeURIComponent(STAND_IN_ORIGIN)}%2Flinks%2F$1%2F${HIDDEN}`)
    .replace(BARE, HIDDEN);
}

export function jsonWithoutLinks<Value extends Json>(value: Value): Value {
  const text = stringifyJson(value);
  return text.includes(SECRET_PREFIX) ? (parseJson(withoutLinks(text), Infinity) as Value) : value;
}
