// How `Intl` calls cross to the sandbox's engine, which has the locale data that QuickJS lacks.

const FORMAT_METHODS = ["format", "formatToParts", "formatRange", "formatRangeToParts"];

/** The constructors of `Intl` that are bridged, with their methods other than `resolvedOptions`. */
export const INTL_METHODS = {
  Collator: ["compare"],
  DateTimeFormat: FORMAT_METHODS,
  DisplayNames: ["of"],
  DurationFormat: ["format", "formatToParts"],
  ListFormat: ["format", "formatToParts"],
  NumberFormat: FORMAT_METHODS,
  PluralRules: ["select", "selectRange"],
  RelativeTimeFormat: ["format", "formatToParts"],
  Segmenter: ["segment"],
};
export type IntlKind = keyof typeof INTL_METHODS;

export const DATE_METHODS = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] as const;
export const CASE_METHODS = ["toLocaleLowerCase", "toLocaleUpperCase"] as const;

/** What an `Intl.Locale` tells, by the method that gives it. Older engines have each as a field, such as `weekInfo`. */
export const LOCALE_INFO = Object.fromEntries(
  ["calendars", "collations", "hourCycles", "numberingSystems", "textInfo", "timeZones", "weekInfo"].map((field) => [
    `get${field.charAt(0).toUpperCase()}${field.slice(1)}`,
    field,
  ]),
);

export type IntlOptions = Record<string, unknown>;

/** JSON, in which what JSON cannot hold is `{$: text}`: a BigInt's digits and an `n`, or a number such as `NaN`. */
export type Argument = unknown;

export function packArgument(value: unknown): Argument {
  if (typeof value === "string") return value;
  if (value instanceof Date) return packArgument(value.getTime());
  if (typeof value === "bigint") return { $: `${value}n` };
  if (Object.is(value, -0)) return { $: "-0" };
  if (value === undefined || (typeof value === "number" && !Number.isFinite(value))) return { $: `${value}` };
  return typeof value === "object" && value && Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value;
}

export function unpackArgument(value: Argument): unknown {
  const text = typeof value === "object" && value && "$" in value ? `${value.$}` : undefined;
  if (text === undefined) return value;
  if (text === "undefined") return undefined;
  return text.endsWith("n") ? BigInt(text.slice(0, -1)) : Number(text);
}

export interface LocaleFacts {
  tag: string;
  maximal: string;
  minimal: string;
  fields: Record<string, unknown>;
  /** By the name of the method that gives each, such as `getWeekInfo`. */
  info: Record<string, unknown>;
}

export interface IntlServices {
  /** `setup` is the JSON text of `[kind, locales, options]`. It is also the key under which the object is kept. */
  intl(setup: string, method: string, args: Argument[]): unknown;
  /** Where each segment starts and, for words, whether it is one. */
  intlSegments(setup: string, text: string): [index: number, isWordLike?: boolean][];
  intlDate(method: (typeof DATE_METHODS)[number], timeMs: number, locales: string[], options: IntlOptions): string;
  intlCase(method: (typeof CASE_METHODS)[number], text: string, locales: string[]): string;
  intlLocale(tag: string, options: IntlOptions): LocaleFacts;
  intlCanonical(locales: string[]): string[];
  intlSupportedLocales(kind: IntlKind, locales: string[]): string[];
  intlSupportedValues(key: string): string[];
}
