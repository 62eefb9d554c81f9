import type { CronPattern } from "croner";
import { patternOf } from "./cron";

const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS = "January February March April May June July August September October November December".split(" ");
/** A weekday's entry in a pattern has one bit for each of these. */
const WEEKS = ["first", "second", "third", "fourth", "fifth", "last"];
const EVERY_WEEK = 2 ** WEEKS.length - 1;
const MAX_LISTED_TIMES = 8;

const list = (items: string[]) => new Intl.ListFormat("en-GB").format(items);
const two = (value: number) => String(value).padStart(2, "0");
const matching = (field: number[], first = 0) => field.flatMap((isOn, at) => (isOn ? at + first : []));
const isAll = (field: number[]) => field.every(Boolean);

/** Three or more in a row become a range. */
function ranges(values: number[], name: (value: number) => string | undefined = String): string[] {
  const runs: number[][] = [];
  for (const [at, value] of values.entries()) {
    if (values[at - 1] === value - 1) runs.at(-1)?.push(value);
    else runs.push([value]);
  }
  return runs.flatMap((run) => {
    const names = run.map((value) => name(value) ?? "");
    return run.length > 2 ? `${names[0]} to ${names.at(-1)}` : names;
  });
}

const counted = (unit: string, values: number[]) => `${unit}${values.length > 1 ? "s" : ""} ${list(ranges(values))}`;

function clockField(field: number[], unit: string, preposition: string): string {
  const values = matching(field);
  const gap = field.length / values.length;
  if (values.length === 1 || values.some((value, at) => value !== at * gap))
    return `${preposition} ${counted(unit, values)}`;
  return gap === 1 ? `every ${unit}` : `every ${gap} ${unit}s`;
}

function timeOfDay({ second, minute, hour }: CronPattern): string[] {
  const [seconds, minutes, hours] = [matching(second), matching(minute), matching(hour)];
  const isOnTheMinute = seconds.join() === "0";
  if (seconds.length * minutes.length * hours.length <= MAX_LISTED_TIMES) {
    const times = hours.flatMap((h) =>
      minutes.flatMap((m) => seconds.map((s) => (isOnTheMinute ? [h, m] : [h, m, s]))),
    );
    return [`at ${list(times.map((time) => time.map(two).join(":")))}`];
  }
  const parts = [
    clockField(second, "second", "at"),
    clockField(minute, "minute", "at"),
    clockField(hour, "hour", "in"),
  ];
  // "Every 5 minutes" needs no "every hour" after it.
  return parts
    .slice(isOnTheMinute ? 1 : 0)
    .filter((part, at, all) => !(/^every \D/.test(part) && all[at - 1]?.startsWith("every")));
}

function monthDays({ day, nearestWeekdays, lastDayOfMonth, lastWeekday }: CronPattern): string {
  const days = matching(day, 1);
  return `${list([
    ...(days.length > 0 ? [counted("day", days)] : []),
    ...matching(nearestWeekdays, 1).map((near) => `the weekday nearest day ${near}`),
    ...(lastDayOfMonth ? ["the last day"] : []),
    ...(lastWeekday ? ["the last weekday"] : []),
  ])} of the month`;
}

function weekdays({ dayOfWeek }: CronPattern): string {
  const always = matching(dayOfWeek.map((weeks) => Number(weeks === EVERY_WEEK)));
  const sometimes = dayOfWeek.flatMap((weeks, at) =>
    weeks === 0 || weeks === EVERY_WEEK
      ? []
      : `the ${list(WEEKS.filter((_, bit) => weeks & (2 ** bit)))} ${DAYS[at]} of the month`,
  );
  return list([...ranges(always, (at) => DAYS[at]), ...sometimes]);
}

function days(pattern: CronPattern): string[] {
  const { starDOM, starDOW, useAndLogic } = pattern;
  if (starDOM) return starDOW ? [] : [`only on ${weekdays(pattern)}`];
  if (starDOW) return [`only on ${monthDays(pattern)}`];
  return [`on ${monthDays(pattern)}, ${useAndLogic ? "if that is" : "and also on"} ${weekdays(pattern)}`];
}

/** A sentence made from the values that the schedule matches, and not from its text. Throws if it cannot be read. */
export function cronInWords(cron: string): string {
  const pattern = patternOf(cron);
  const { month, year } = pattern;
  const [times, onDays] = [timeOfDay(pattern), days(pattern)];
  const isDaily = onDays.length === 0 && !times.some((part) => part.startsWith("every"));
  const words = [
    ...times,
    ...(isDaily ? ["every day"] : onDays),
    ...(isAll(month) ? [] : [`only in ${list(ranges(matching(month), (at) => MONTHS[at]))}`]),
    ...(isAll(year) ? [] : [`only in ${list(ranges(matching(year)))}`]),
  ].join(", ");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
