import { expect, test } from "vitest";
import { nextTimes } from "./cron";
import { describeSchedule, readSchedule, writeSchedule } from "./schedule";

const times = (cron: string) => nextTimes(cron, "UTC", 15, new Date("2030-01-01"));

test.each([
  ["* * * * *", "minutes"],
  ["*/15 * * * *", "minutes"],
  ["05 * * * *", "hour"],
  [" 30  2 * * * ", "day"],
  ["0 9 * * mon-fri", "week"],
  ["0 9 * * 0,6", "week"],
  ["0 9 * * 5-7", "week"],
  ["0 9 * * SUN-TUE", "week"],
  ["0 0 31 * *", "month"],
  ["0 18 L * *", "month"],
])("%s is a preset, which comes due at the same times", (cron, every) => {
  const schedule = readSchedule(cron);
  expect(schedule?.every).toBe(every);
  expect(times(writeSchedule(schedule))).toEqual(times(cron));
});

test.each(["", "@daily", "*/7 * * * *", "0 9 1 * MON", "0 9 * JAN *", "0 0 9 * * *", "0 24 * * *", "0 9 * * MON#2"])(
  "%j is left to cron",
  (cron) => expect(readSchedule(cron)).toBeUndefined(),
);

test.each([
  ["*/5 * * * *", "Every 5 minutes"],
  ["5 2 * * *", "Daily at 02:05"],
  ["0 9 * * 1-5", "Weekdays at 09:00"],
  ["0 9 * * 0,3", "Wed, Sun at 09:00"],
  ["0 9 * 1 *", "0 9 * 1 *"],
])("a card says %s as %s", (cron, words) => {
  expect(describeSchedule(cron)).toBe(words);
});
