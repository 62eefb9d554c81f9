import fc from "fast-check";
import { expect, test } from "vitest";
import { keepOrigin, originOf, parseJson, scan, stringifyJson, stringifyOutgoing } from "./json-text";

test("values survive being written and read, beside big integers too", () => {
  const property = fc.property(fc.jsonValue(), fc.bigInt({ min: 2n ** 53n }), (value, big) => {
    const values = [JSON.parse(JSON.stringify(value)), Number(big), `\\", ${big},\\`, big, -big];
    expect(parseJson(stringifyJson(values))).toEqual(values);
    expect(parseJson(stringifyJson(values.slice(0, 3), 2))).toEqual(values.slice(0, 3));
  });
  fc.assert(property, { seed: 1 });
});

test("a large float is stored with an exponent, and goes to other programs as digits", () => {
  expect(stringifyJson([1.5e18, -(2 ** 53), 2 ** 53 - 1])).toBe("[1.5e+18,-9.007199254740992e+15,9007199254740991]");
  expect(stringifyOutgoing([1.5e18, 2n ** 60n])).toBe("[1500000000000000000,1152921504606846976]");
  expect(parseJson("[9007199254740993.5,9007199254740993e0,0.9007199254740993]").map((n) => typeof n)).not.toContain(
    "bigint",
  );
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
  ["{9007199254740993: 1}", "line 1, column 2"],
  ["[09007199254740993]", "line 1"],
  ["", "Value expected"],
  ["[".repeat(1_000_000), "Nested more than 256 levels deep"],
  ["1".repeat(5000), "more than 4300 digits"],
])("bad text %#", (text, words) => expect(() => parseJson(text)).toThrow(words));

test("brackets inside strings are not nesting", () => {
  const text = `\\"${"[".repeat(300)}`;
  expect(parseJson(JSON.stringify(text))).toBe(text);
});

test("a value's text is kept only when JavaScript would read it as it reads the value written anew", () => {
  function isKept(item) {
    const text = `[${item},"${"x".repeat(600)}"]`;
    return originOf(keepOrigin(parseJson(text), text, scan(text, 9))) !== undefined;
  }
  expect(["1.0", "-0.5", "-10", '"1e999 -0"', "true", '{"a":1,"a":2}'].filter((item) => !isKept(item))).toEqual([]);
  expect(["1e999", "1E-999", "-0", "-0.00", "9007199254740993", `${" ".repeat(600)}1`].filter(isKept)).toEqual([]);
});
