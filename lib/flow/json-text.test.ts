import fc from "fast-check";
import { expect, test } from "vitest";
import { originOf, parseJson, parseRunValue, stringifyJson } from "./json-text";

test("values survive being written and read, beside big integers too", () => {
  const property = fc.property(fc.jsonValue(), fc.bigInt({ min: 2n ** 53n }), (value, big) => {
    const text = `[${JSON.stringify(value)},${big},-${big}]`;
    expect(stringifyJson(parseJson(text))).toBe(text);
    expect(parseJson(text).slice(1)).toEqual([big, -big]);
  });
  fc.assert(property, { seed: 1 });
});

test("odd keys are read as JSON.parse reads them", () => {
  const value = parseJson('{"__proto__":{"x":1},"a":1,"a":2,"id":9007199254740993}');
  expect(Object.entries(value)).toEqual([
    ["__proto__", { x: 1 }],
    ["a", 2],
    ["id", 9007199254740993n],
  ]);
});

test.each([
  ['{\n  "a": 1,\n}', "line 3, column 1"],
  ['{"a": 9007199254740993 "b"}', "Comma expected at line 1, column 24"],
  ["", "Value expected"],
  ["[".repeat(1_000_000), "Nested more than 256 levels deep"],
  ["1".repeat(5000), "more than 4300 digits"],
])("bad text %#", (text, words) => expect(() => parseJson(text)).toThrow(words));

test("brackets inside strings are not nesting", () => {
  const text = `\\"${"[".repeat(300)}`;
  expect(parseJson(JSON.stringify(text))).toBe(text);
});

test("a value's text is kept only when JavaScript would read it as it reads the value written anew", () => {
  const isKept = (item) => originOf(parseRunValue(`[${item},"${"x".repeat(600)}"]`, 9)) !== undefined;
  expect(["1.0", "-0.5", "-10", '"1e999 -0"', "true", '{"a":1,"a":2}'].filter((item) => !isKept(item))).toEqual([]);
  expect(["1e999", "1E-999", "-0", "-0.00", "9007199254740993", `${" ".repeat(600)}1`].filter(isKept)).toEqual([]);
});
