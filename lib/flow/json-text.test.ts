import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "./json-text";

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
