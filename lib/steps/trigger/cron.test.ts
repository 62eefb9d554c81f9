import { expect, test } from "vitest";
import { nextTimes, unevenStep } from "./cron";
import { cronInWords } from "./cron-words";

const times = (cron, after = "2030-01-01T00:00Z", zone = "UTC", count = 2) =>
  nextTimes(cron, zone, count, new Date(after)).map((time) => time.toISOString().slice(5, 16));

// 1 January 2030 is a Tuesday.
test.each([
  ["0 9 * * ? *", "At 09:00, every day.", "01-01T09:00", "01-02T09:00"],
  ["0 9 ? * 2-3 *", "At 09:00, only on Monday and Tuesday.", "01-01T09:00", "01-07T09:00"],
  ["0 9 * * * *", "At minute 9, every hour.", "01-01T00:09", "01-01T01:09"],
  ["0 0 9 ? * MON-FRI", "At 09:00, only on Monday to Friday.", "01-01T09:00", "01-02T09:00"],
  ["0/15 * * * *", "Every 15 minutes.", "01-01T00:15", "01-01T00:30"],
  ["5/20 9-17 * * *", "At minutes 5, 25 and 45, in hours 9 to 17, every day.", "01-01T09:05", "01-01T09:25"],
  ["*/45 * * * *", "At minutes 0 and 45, every hour.", "01-01T00:45", "01-01T01:00"],
  ["0 */7 * * *", "At 00:00, 07:00, 14:00 and 21:00, every day.", "01-01T07:00", "01-01T14:00"],
  ["* * * * * *", "Every second.", "01-01T00:00", "01-01T00:00"],
  ["0 9 3 * 7", "At 09:00, on day 3 of the month, and also on Sunday.", "01-03T09:00", "01-06T09:00"],
  ["0 9 1-7 * +MON", "At 09:00, on days 1 to 7 of the month, if that is Monday.", "01-07T09:00", "02-04T09:00"],
  ["0 9 * 2 5#L", "At 09:00, only on the last Friday of the month, only in February.", "02-22T09:00", "02-28T09:00"],
  ["0 9 L * *", "At 09:00, only on the last day of the month.", "01-31T09:00", "02-28T09:00"],
  ["@weekly", "At 00:00, only on Sunday.", "01-06T00:00", "01-13T00:00"],
])("%s: %s", (cron, ...said) => expect([cronInWords(cron), ...times(cron)]).toEqual(said));

test("each time of a list comes due once on the days when the clocks change", () => {
  const inLondon = (after) => times("30 1,13 * * *", after, "Europe/London", 3);
  expect(inLondon("2030-03-30T20:00Z")).toEqual(["03-31T01:00", "03-31T12:30", "04-01T00:30"]);
  expect(inLondon("2030-10-26T20:00Z")).toEqual(["10-27T00:30", "10-27T13:30", "10-28T01:30"]);
});

test.each([
  ["*/45 * * * *", "every 45 minutes"],
  ["0 0/5 * * ? *", "every 5 hours"],
  ["*/7 * * * * *", "every 7 seconds"],
  ["0 9 */2 * *", "every 2 days"],
  ["5/15 */6 * */3 *", undefined],
])("the step in %s is not %s", (cron, words) => expect(unevenStep(cron)?.match(/every \d+ \w+/)[0]).toBe(words));

test.each(["every day", "0 9 * *", "0 0 9 * * * 2030 1"])("%s is told how many fields it needs", (cron) =>
  expect(() => times(cron)).toThrow(/^it needs five fields, as in .*, and has [248]\.$/),
);
