import fc from "fast-check";
import { expect, test } from "vitest";
import { factOf, keyOf } from "./record-facts";

const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const number = fc.oneof(
  fc.double({ min: -(2 ** 53) + 1, max: 2 ** 53 - 1, noNaN: true }),
  fc.integer({ min: -120, max: 120 }),
  fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n }),
);

test("facts and keys sort as the numbers do, big integers included", () => {
  fc.assert(
    fc.property(number, number, (a, b) => {
      expect(order(factOf(a), factOf(b))).toBe(order(a, b));
      expect(order(keyOf(["n"], { n: a }, ""), keyOf(["n"], { n: b }, ""))).toBe(order(a, b));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("values that differ have different facts", () => {
  const long = "x".repeat(5000);
  const values = [
    null,
    "",
    0,
    false,
    "0",
    [],
    {},
    [1],
    ["1"],
    `${long}a`,
    `${long}b`,
    "a\0",
    "a\x01",
    "\ud800",
    "\ufffd",
  ];
  expect(new Set(values.map(factOf)).size).toBe(values.length);
  expect(factOf({ a: 1, b: [2] })).toBe(factOf({ b: [2], a: 1 }));
});
