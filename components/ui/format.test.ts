import { expect, test } from "vitest";
import { formatDuration, formatRelative, plural } from "./format";

test.each([
  [0, "0 ms"],
  [0.02, "<0.1 ms"],
  [0.44, "0.4 ms"],
  [120.4, "120 ms"],
  [999.7, "1 s"],
  [1250, "1.25 s"],
  [59_990, "1 min"],
  [125_000, "2 min 5 s"],
  [3_599_900, "1 h"],
  [5_400_000, "1 h 30 min"],
])("%d ms reads %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  [-5, "just now"],
  [3, "just now"],
  [40, "in under a minute"],
  [-300, "5 min ago"],
  [3 * 3600, "in 3 h"],
  [-86_400, "1 day ago"],
])("%d s from now reads %s", (seconds, text) => expect(formatRelative(1e12 + seconds * 1000, 1e12)).toBe(text));

test("counts agree with their nouns", () => {
  expect([plural(1, "run"), plural(1200, "run"), plural(0, "match", "matches")]).toEqual([
    "1 run",
    "1,200 runs",
    "0 matches",
  ]);
});
