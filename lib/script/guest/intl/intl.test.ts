import { describe, expect, it } from "vitest";
import { JS_RUNTIMES, valueOf } from "@/lib/script/libraries/testing/value-of";

const CASES = [
  ["(1234567.891).toLocaleString()", "1,234,567.891"],
  ["(1234.5).toLocaleString('de-DE', { style: 'currency', currency: 'EUR' })", "1.234,50\u00a0€"],
  ["(12345678901234567890n).toLocaleString('en-US')", "12,345,678,901,234,567,890"],
  ["[NaN, -Infinity, -0, 1e3].map(new Intl.NumberFormat().format)", ["NaN", "-∞", "-0", "1,000"]],
  ["Intl.NumberFormat('en', { notation: 'compact' }).formatToParts(2000).map((part) => part.value)", ["2", "K"]],
  ["[1000.5, null, 2000].toLocaleString('de')", "1.000,5,,2.000"],
  ["new Date('2024-03-10T23:30:00Z').toLocaleDateString()", "3/10/2024"],
  ["new Date(0).toLocaleString('en-GB', { timeZone: 'Asia/Tokyo' })", "01/01/1970, 09:00:00"],
  ["new Date(0).toLocaleTimeString('de', { timeZone: undefined })", "00:00:00"],
  ["new Date(NaN).toLocaleString()", "Invalid Date"],
  ["new Intl.DateTimeFormat('fr', { dateStyle: 'long' }).format(new Date(0))", "1 janvier 1970"],
  ["new Intl.DateTimeFormat('en', { year: 'numeric' }).format() === String(new Date().getFullYear())", true],
  [
    "new Intl.DateTimeFormat('en', { year: 'numeric' }).formatRange(0, new Date(4e10)).match(/\\d+/g)",
    ["1970", "1971"],
  ],
  ["(({ locale, timeZone }) => [locale, timeZone])(Intl.DateTimeFormat().resolvedOptions())", ["en-US", "UTC"]],
  ["['b', 'A', 'ä', 'a'].sort((a, b) => a.localeCompare(b))", ["a", "A", "ä", "b"]],
  ["['z', 'ä'].sort((a, b) => a.localeCompare(b, 'sv'))", ["z", "ä"]],
  ["['a10', 'a9'].sort(new Intl.Collator(undefined, { numeric: true }).compare)", ["a9", "a10"]],
  ["['i'.toLocaleUpperCase('tr'), 'I'.toLocaleLowerCase()]", ["İ", "i"]],
  ["new Intl.PluralRules('en', { type: 'ordinal' }).select(22)", "two"],
  ["new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(-1, 'day')", "yesterday"],
  ["new Intl.ListFormat().format(new Set(['a', 'b', 'c']))", "a, b, and c"],
  [
    "['NO', 'XX'].map((code) => new Intl.DisplayNames('en', { type: 'region', fallback: 'none' }).of(code) ?? 0)",
    ["Norway", 0],
  ],
  ["[...new Intl.Segmenter().segment('a👍🏽')].map(({ segment }) => segment)", ["a", "👍🏽"]],
  [
    "new Intl.Segmenter('en', { granularity: 'word' }).segment('go far').containing(4)",
    { segment: "far", index: 3, input: "go far", isWordLike: true },
  ],
  ["[new Intl.Locale('de').maximize().region, (1e3).toLocaleString(new Intl.Locale('de'))]", ["DE", "1.000"]],
  ["[Intl.getCanonicalLocales('EN-gb'), Intl.Collator.supportedLocalesOf(['de', 'zz'])]", [["en-GB"], ["de"]]],
  ["Intl.supportedValuesOf('currency').includes('NOK')", true],
  ["new Intl.Collator() instanceof Intl.Collator", true],
];

const REFUSALS = [
  ["new Intl.NumberFormat('en_US')", "RangeError"],
  ["new Date(0).toLocaleString('en', { timeZone: 'Mars/Olympus' })", "RangeError"],
  ["new Intl.DateTimeFormat().format(new Date(NaN))", "RangeError"],
  ["(1).toLocaleString('en', { style: 'currency' })", "TypeError"],
];

describe.each(JS_RUNTIMES)("Intl on %s", (runtime) => {
  it("formats, compares and segments as the standard says", async () => {
    const values = await valueOf(runtime, `return [${CASES.map(([expression]) => expression).join(",\n")}]`);
    expect(CASES.map(([expression], at) => [expression, values[at]])).toEqual(CASES);
  });

  it.each(REFUSALS)("%s throws a %s", async (expression, type) => {
    expect(await valueOf(runtime, `try { ${expression} } catch (error) { return error instanceof ${type} }`)).toBe(
      true,
    );
  });
});
