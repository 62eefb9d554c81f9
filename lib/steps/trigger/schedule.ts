// The schedules that can be set without knowing cron. The expression is all that a flow stores.

export const WEEKDAYS = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"] as const;
/** Only those that divide an hour give even gaps. */
export const MINUTE_GAPS = [1, 2, 5, 10, 15, 20, 30];

export interface Schedule {
  every: "minutes" | "hour" | "day" | "week" | "month";
  gap: number;
  minute: number;
  hour: number;
  weekdays: string[];
  /** A number, or L for the last. */
  monthDay: string;
}

export const USUAL_SCHEDULE: Schedule = { every: "day", gap: 15, minute: 0, hour: 9, weekdays: ["MON"], monthDay: "1" };

export function writeSchedule({ every, gap, minute, hour, weekdays, monthDay }: Schedule): string {
  return {
    minutes: `${gap === 1 ? "*" : `*/${gap}`} * * * *`,
    hour: `${minute} * * * *`,
    day: `${minute} ${hour} * * *`,
    week: `${minute} ${hour} * * ${WEEKDAYS.filter((day) => weekdays.includes(day)).join(",")}`,
    month: `${minute} ${hour} ${monthDay} * *`,
  }[every];
}

const isWithin = (text: string, least: number, most: number) =>
  /^\d{1,2}$/.test(text) && Number(text) >= least && Number(text) <= most;

/** Sunday is both 0 and 7. */
const dayNumber = (day: string) =>
  isWithin(day, 0, 7) ? Number(day) : WEEKDAYS.findIndex((one) => one === day) + 1 || NaN;

function readWeekdays(text: string): string[] | undefined {
  const days = new Set<number>();
  for (const range of text.split(",")) {
    const [from = NaN, to = from, more] = range.replace(/^SUN-/, "0-").split("-").map(dayNumber);
    if (!(from <= to) || more !== undefined) return undefined;
    for (let day = from; day <= to; day++) days.add(day || 7);
  }
  return WEEKDAYS.filter((_, at) => days.has(at + 1));
}

/** `undefined` for an expression that only cron can say. */
export function readSchedule(cron: string): Schedule | undefined {
  const [minute = "", hour = "", monthDay = "", month, weekday, more] = cron.trim().toUpperCase().split(/\s+/);
  if (weekday === undefined || more !== undefined || month !== "*") return undefined;
  if (hour === "*" && monthDay === "*" && weekday === "*") {
    const gap = MINUTE_GAPS.find((one) => minute === `*/${one}` || (one === 1 && minute === "*"));
    if (gap) return { ...USUAL_SCHEDULE, every: "minutes", gap };
    return isWithin(minute, 0, 59) ? { ...USUAL_SCHEDULE, every: "hour", minute: Number(minute) } : undefined;
  }
  if (!isWithin(minute, 0, 59) || !isWithin(hour, 0, 23)) return undefined;
  const daily = { ...USUAL_SCHEDULE, minute: Number(minute), hour: Number(hour) };
  if (weekday !== "*") {
    const weekdays = monthDay === "*" ? readWeekdays(weekday) : undefined;
    return weekdays && { ...daily, every: "week", weekdays };
  }
  if (monthDay === "*") return daily;
  if (monthDay === "L") return { ...daily, every: "month", monthDay };
  return isWithin(monthDay, 1, 31) ? { ...daily, every: "month", monthDay: String(Number(monthDay)) } : undefined;
}

/** A few words for a step's card, or the expression itself when only cron can say it. */
export function describeSchedule(cron: string): string {
  const schedule = readSchedule(cron);
  if (!schedule) return cron;
  const { every, gap, minute, hour, weekdays, monthDay } = schedule;
  const [hh, mm] = [hour, minute].map((part) => String(part).padStart(2, "0"));
  const days = weekdays.map((day) => day.charAt(0) + day.slice(1).toLowerCase()).join(", ");
  return {
    minutes: gap === 1 ? "Every minute" : `Every ${gap} minutes`,
    hour: `Hourly at :${mm}`,
    day: `Daily at ${hh}:${mm}`,
    week: `${days === "Mon, Tue, Wed, Thu, Fri" ? "Weekdays" : days} at ${hh}:${mm}`,
    month: `${monthDay === "L" ? "Last day" : `Day ${monthDay}`} at ${hh}:${mm}`,
  }[every];
}
