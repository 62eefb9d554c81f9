import type { IntlKind } from "./contract";

/** A tag, an `Intl.Locale` or a list of either, as a list of tags. */
export function toTags(locales: unknown): string[] {
  if (locales === undefined) return [];
  if (locales === null) throw new TypeError("The locale is null. Pass undefined for the default, en-US.");
  return (Array.isArray(locales) ? locales : [locales]).map(String);
}

export const describeSetup = (kind: IntlKind, locales: unknown, options: unknown): string =>
  JSON.stringify([kind, toTags(locales), options ?? {}]);
