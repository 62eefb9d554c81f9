import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { jsonEqual } from "@/lib/flow/json";
import { pairFaults, readPairs, writePairs } from "./pairs";
import { refusalOf } from "@/components/fields/refusal";
import { keptAsText, readNumber, readValue, writeValue } from "./values";
import { retype } from "./variables";

test.each([
  ["1", 1],
  ["true", true],
  ["null", null],
  ["[1, 2]", [1, 2]],
  ["9007199254740993", 9007199254740993n],
  ['"1"', "1"],
  ["007", "007"],
  ["12e999", "12e999"],
  ["{{input.id}}", "{{input.id}}"],
  ["", ""],
])("%s is read with its type", (text, value) => expect(readValue(text)).toEqual(value));

test("any value is written on one line, and read back unchanged", () => {
  const values = fc.oneof(fc.jsonValue(), fc.json(), fc.string({ unit: fc.constantFrom("\n", "1", '"', " ", "a") }));
  const isKept = (value) => !writeValue(value).includes("\n") && jsonEqual(readValue(writeValue(value)), value);
  fc.assert(fc.property(values, isKept), { seed: 1, numRuns: 300 });
});

test("only text that was meant as JSON gets a warning", () => {
  expect(keptAsText('{"a": 1')).toMatch(/kept as text.*line 1/);
  expect(["[urgent] call back", "{{input}}", '{"a": 1}'].filter(keptAsText)).toEqual([]);
});

test("a number is read as typed, and an ambiguous one is refused", () => {
  expect([" 15 ", "1.", ".5", "1e3", "010", ""].map(readNumber)).toEqual([15, 1, 0.5, 1000, 10, undefined]);
  for (const text of ["1,500", "5 s", "0x10", "1e999", "-"]) expect(() => readNumber(text)).toThrow("no unit");
});

test("a schema's refusal is put in plain words", () => {
  const count = z.int().positive().max(100);
  expect([1.5, 0, 101, 3].map((value) => refusalOf(count, value))).toEqual([
    "Must be a whole number.",
    "Must be more than 0.",
    "Must be at most 100.",
    undefined,
  ]);
});

test("text pairs stay text, and a value from a file keeps its type among them", () => {
  const query = { zip: "1000", page: 2, tag: ["a", "b"] };
  expect(readPairs(writePairs(query, false))).toEqual(query);
  expect(readPairs(writePairs(query, true))).toEqual(query);
});

test("of two rows with one name, the one renamed last is left out", () => {
  const [first, second, blank] = writePairs({ a: 1, b: 2 }, true);
  const rows = [{ ...first, name: "b ", namedAt: 1 }, second, { ...blank, text: "3" }];
  expect(readPairs(rows)).toEqual({ b: 2 });
  expect([...pairFaults(rows).keys()].sort()).toEqual([first.id, blank.id]);
});

test.each([
  ["0.2", "number", 0.2],
  ["many", "number", 0],
  ["TRUE", "boolean", true],
  ['{"a":1}', "json", { a: 1 }],
  ["plain", "json", "plain"],
  [{ a: 1 }, "string", '{"a":1}'],
] as const)("the variable %j keeps what fits as %s", (value, type, kept) =>
  expect(retype({ name: "v", type: "json", value }, type)).toEqual({ name: "v", type, value: kept }),
);
