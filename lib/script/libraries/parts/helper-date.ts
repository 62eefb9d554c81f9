import { format } from "date-fns/format";

/** `Date` reads "Order 12" as December 2001, "05.03.2024" as the 3rd of May, and the 30th of February as a day in March. */
function isMisread(text: string): boolean {
  const isoDay = /^\s*(\d{4}-\d\d-\d\d)/.exec(text)?.[1];
  if (isoDay) return !new Date(isoDay).toJSON()?.startsWith(isoDay);
  const hasYear = /\d{4}|\d[/-]\w+[/-]\d/.test(text);
  return !hasYear || /^\s*\d\d?\.\s*\d/.test(text);
}

export function formatDate(date: Date | string | number | null, pattern = "yyyy-MM-dd"): string {
  // `new Date(null)` would be 1970.
  const parsed = new Date(date ?? NaN);
  if (Number.isNaN(parsed.getTime()) || (typeof date === "string" && isMisread(date))) {
    const shown = typeof date === "string" ? `"${date}"` : date;
    throw new RangeError(`formatDate cannot read ${shown} as a date. Give ISO text, or read it with date-fns's parse.`);
  }
  return format(parsed, pattern);
}
