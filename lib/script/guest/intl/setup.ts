import type { GuestHost } from "../host";
import { ask } from "../web/ask";
import { compareAscii } from "./compare-ascii";
import type { IntlKind } from "../web/intl-contract";

/** A tag, an `Intl.Locale` or a list of either, as a list of tags. */
export function toTags(locales: unknown): string[] {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError("The locale is null. Pass undefined for the default, en-US.");
  return (Array.isArray(locales) ? locales : [locales]).map(String);
}

/** As null, NaN would pass for 0. As text it is refused, as it is natively. */
const keepOddNumbers = (_key: string, value: unknown) =>
  typeof value === "number" && !Number.isFinite(value) ? `${value}` : value;

export const describeSetup = (kind: IntlKind, locales: unknown, options: unknown): string =>
  JSON.stringify([kind, toTags(locales), options ?? {}], keepOddNumbers);

export const DEFAULT_COLLATOR = describeSetup("Collator", undefined, undefined);
const PLAIN_COLLATORS = [DEFAULT_COLLATOR, ...["en", "en-US"].map((tag) => describeSetup("Collator", tag, undefined))];

export const compare = (host: GuestHost, setup: string, a: string, b: string): unknown =>
  (PLAIN_COLLATORS.includes(setup) ? compareAscii(a, b) : undefined) ?? ask(host, "intl", setup, "compare", [a, b]);
