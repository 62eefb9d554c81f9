import { format } from "date-fns/format";

export function formatDate(date: Date | string | number | null, pattern = "yyyy-MM-dd"): string {
  // `new Date(null)` would be 1970.
  const parsed = new Date(date ?? NaN);
  if (Number.isNaN(parsed.getTime()))
    throw new RangeError(`formatDate cannot read ${typeof date === "string" ? `"${date}"` : date} as a date`);
  return format(parsed, pattern);
}
