const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

export type Moment = string | number | Date;

const round = (value: number, digits: number) => Number(value.toFixed(digits));

/** Such as "0.4 ms", "120 ms", "1.25 s" or "2 min 5 s". */
export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 0.05) return "<0.1 ms";
  if (ms < SECOND - 0.5) return `${round(ms, ms < 10 ? 1 : 0)} ms`;
  if (ms < MINUTE - 50) return `${round(ms / SECOND, ms < 10 * SECOND ? 2 : 1)} s`;
  const [large, small, unit] = ms < HOUR - 500 ? (["min", "s", SECOND] as const) : (["h", "min", MINUTE] as const);
  const count = Math.round(ms / unit);
  return `${Math.floor(count / 60)} ${large}${count % 60 ? ` ${count % 60} ${small}` : ""}`;
}

/** Such as "just now", "5 min ago" or "in 3 h". From `dateFromMs` away, the date. */
export function formatRelative(moment: Moment, now = Date.now(), dateFromMs = 30 * DAY): string {
  const date = new Date(moment);
  const ahead = date.getTime() - now;
  const gap = Math.abs(ahead);
  if (gap < MINUTE) return ahead > 10 * SECOND ? "in under a minute" : "just now";
  if (gap >= dateFromMs) return date.toLocaleDateString(undefined, { dateStyle: "medium" });
  // A wait of three days that has just begun does not end "in 2 days".
  const whole = ahead > 0 ? Math.round : Math.floor;
  const amount =
    gap < HOUR ? `${whole(gap / MINUTE)} min` : gap < DAY ? `${whole(gap / HOUR)} h` : plural(whole(gap / DAY), "day");
  return ahead > 0 ? `in ${amount}` : `${amount} ago`;
}

const dateTimes = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const formatDateTime = (moment: Moment): string => dateTimes.format(new Date(moment));

const counts = new Intl.NumberFormat("en-US");
export const formatCount = (count: number): string => counts.format(count);

/** Such as "1 step" or "1,200 steps". */
export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;
