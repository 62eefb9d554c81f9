// A workbook's dates are numbers of days with a date's format. They have no time zone.
const DAY_MS = 86_400_000;
/** The number of 1 January 1970, where day 1 is 1 January 1900. */
const UNIX_EPOCH = 25_569;
const FROM_1904 = 1462;
/** Spreadsheets count a 29 February 1900. */
const LEAP_DAY = 60;

export type DateKind = "date" | "datetime" | "time";

/** For a format that shows some part of a date or time. */
export function dateKindOf(format: string): DateKind {
  if (/\[(h+|m+|s+)\]/i.test(format)) return "time";
  const codes = format.replace(/"[^"]*"|\\.|\[[^\]]*\]|AM\/PM/gi, "");
  if (!/[hs]/i.test(codes)) return "date";
  return /[dy]/i.test(codes) ? "datetime" : "time";
}

/** Nothing that the format hides is lost: a date keeps its time, and a time its hours past 24. */
export function toIso(days: number, kind: DateKind, isFrom1904: boolean): string | number {
  const ms = Math.round(Math.abs(days) * DAY_MS);
  if (kind === "time" && days < 366) {
    const hours = String(Math.floor(ms / 3_600_000)).padStart(2, "0");
    return `${days < 0 ? "-" : ""}${hours}${new Date(ms % DAY_MS).toISOString().slice(13, -1).replace(".000", "")}`;
  }
  const shift = isFrom1904 ? FROM_1904 : days >= 0 && days < LEAP_DAY ? 1 : 0;
  const date = new Date(Math.sign(days) * ms + (shift - UNIX_EPOCH) * DAY_MS);
  if (!(date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999)) return days;
  const text = date.toISOString().slice(0, -1).replace(".000", "");
  return kind === "date" && ms % DAY_MS === 0 ? text.slice(0, 10) : text;
}

/** The cell for text that `toIso` would give back as it is. */
export function fromIso(text: string): { days: number; format: string } | undefined {
  const [isIso, time] = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?$/.exec(text) ?? [];
  const days = isIso ? Date.parse(time ? `${text}Z` : text) / DAY_MS + UNIX_EPOCH : NaN;
  if (!(days > LEAP_DAY + 1) || toIso(days, time ? "datetime" : "date", false) !== text) return undefined;
  return { days, format: time ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
}
