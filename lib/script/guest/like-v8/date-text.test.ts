import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { parseDate } from "./date-text";

// This process's own `Date.parse` is V8's, and gives the right answers once its local time is UTC.
vi.stubEnv("TZ", "UTC");
afterAll(() => vi.unstubAllEnvs());

const DAYS =
  `2024-03-05 2024-3-5 2024/03/05 3/5/2024 3/5/24 03-05-2024 13/5/2024 5.3.2024 2024.03.05 2024-02-30 2024-13-01
  2024-03 2024 20240305 0024-03-05 0001-01-01 +012024-03-05 -000001-01-01 5-Mar-24 05-MAR-2024 1709649000 1 0 99 12/31/49 soon`
    .split(/\s+/)
    .concat(
      "March 5, 2024",
      "Tue, 05 Mar 2024",
      "5 Sept 2024",
      "Mar 2024",
      "Mar 5",
      "March 5th, 2024",
      "5 März 2024",
      "Room 1",
      "",
    );
const TIMES =
  `14:30 14:30:00 4:05 14:30:00.1 14:30:00.123456789 14:30:00,5 24:00 24:00:01 23:59:60 25:00 14 1430 2:30pm 12:00am 14.30`
    .split(" ")
    .concat("2:30 PM", "2:30:00\u202fPM", "13:00 PM", "2 PM", "");
const ZONES = [
  "",
  "Z",
  "z",
  "+05:30",
  "-0330",
  "+05",
  " +0530",
  " UTC",
  " GMT+2",
  " EST",
  " CET",
  " GMT-0800 (PST)",
  "[UTC]",
  " ",
];

test("dates as people and programs write them are read as V8 reads them", () => {
  const texts = DAYS.flatMap((day) =>
    ["T", "t", " ", ", "].flatMap((gap) =>
      TIMES.flatMap((time) => ZONES.map((zone) => day + (time && gap + time) + zone)),
    ),
  );
  expect(texts.filter((text) => !Object.is(parseDate(text), Date.parse(text))).slice(0, 20)).toEqual([]);
});

test("so is any jumble of their parts", () => {
  const parts = fc.constantFrom(..."2024 03 5 31 70 000 - - / : : . + , T Z ( ) mar pm gmt pdt x".split(" "), " ", " ");
  const texts = fc.sample(fc.array(parts, { maxLength: 9 }), { seed: 1, numRuns: 20_000 }).map((some) => some.join(""));
  const ordinary = texts.filter((text) => !/\d{7}/.test(text));
  expect(ordinary.filter((text) => !Object.is(parseDate(text), Date.parse(text))).slice(0, 20)).toEqual([]);
});
