import { expect, test } from "vitest";
import { keepOrigin, parseJson, scan } from "@/lib/flow/json-text";
import { narrowNames } from "./narrow";

const input = { id: 2n ** 60n, user: { name: "Ada", tags: [{ a: 1, b: 2 }] }, city: "Oslo" };
const whole = '{"id":1152921504606846976,"user":{"name":"Ada","tags":[{"a":1,"b":2}]},"city":"Oslo"}';
const narrow = (reads, job = {}) =>
  narrowNames({ source: {}, names: { input, index: 3 }, features: {}, ...job }, reads);

test.each([
  ["nothing", [], "{}"],
  ["everything", "all", `{"input":${whole},"index":3}`],
  [
    "fields",
    [
      ["input", "user", "name"],
      ["input", "id"],
    ],
    '{"input":{"user":{"name":"Ada"},"id":1152921504606846976}}',
  ],
  ["all of an array", [["input", "user", "tags", 0, "a"]], '{"input":{"user":{"tags":[{"a":1,"b":2}]}}}'],
  ["all of a string", [["input", "city", "length"]], '{"input":{"city":"Oslo"}}'],
  ["the object that lacks a field", [["input", "user", "age"]], '{"input":{"user":{}}}'],
  ["a whole before its part", [["input"], ["input", "city"]], `{"input":${whole}}`],
  ["a whole after its part", [["input", "city"], ["input"]], `{"input":${whole}}`],
  ["the owner of a method", [["input", "hasOwnProperty"]], `{"input":${whole}}`],
  ["no global", [["Math", "max"], ["constructor"]], "{}"],
])("sends %s", (_what, reads, expected) => {
  expect(narrow(reads)).toBe(expected);
});

test("a spread field is sent inside its object, unless a name hides it", () => {
  const names = { input: { index: "hidden", city: "Oslo", other: 1 }, index: 3 };
  expect(narrow([["city"], ["index"]], { names, spread: "input" })).toBe('{"input":{"city":"Oslo"},"index":3}');
});

test("a key named __proto__ is data", () => {
  const names = { input: JSON.parse('{"__proto__":{"x":1}}') };
  expect(narrow([["input", "__proto__", "x"]], { names })).toBe('{"input":{"__proto__":{"x":1}}}');
});

test("what the guest adds to context needs all of it", () => {
  const job = { names: { context: { stepId: "s", steps: [1] } }, features: { context: true } };
  expect(narrow([["context", "stepId"]], job)).toBe('{"context":{"stepId":"s"}}');
  expect(narrow([["context", "order", "body"]], job)).toBe('{"context":{"stepId":"s","steps":[1]}}');
});

test("a name that is not read is never computed", () => {
  const names = {
    index: 3,
    get steps() {
      throw new Error("computed");
    },
  };
  expect(narrow([["index"]], { names })).toBe('{"index":3}');
});

test("JavaScript is sent a value's own text when it reads nearly all of it, and Python never is", () => {
  const text = `{"n":1.0,"rows":["${"x".repeat(600)}"]}`;
  const names = { input: keepOrigin(parseJson(text), text, scan(text, 9)) };
  const rows = [["input", "rows"]];
  expect(narrow(rows, { names })).toBe(`{"input":${text}}`);
  expect(narrow([["input", "n"]], { names })).toBe('{"input":{"n":1}}');
  expect(narrow("all", { names, source: { language: "python" } })).toBe(`{"input":${text.replace("1.0", "1")}}`);
});

test("a huge value reads the same when it is written by field", () => {
  const huge = { a: { rows: ["x".repeat(300_000)], gone: undefined, 7: null }, 'odd "key"': 2 };
  expect(narrow([["input"]], { names: { input: huge } })).toBe(JSON.stringify({ input: huge }));
});
