import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { DEFERRED_FROM_LENGTH, parseWhenRead } from "./json-outline";
import { parseInSlices } from "./json-slices";
import { originOf, scan } from "./json-text";
import { DEFAULT_SIZE_LIMITS } from "./limits";

const PADDING = `"pad":"${"x".repeat(600)}"`;
const EDIT = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom("", ...'{}[],:"\\ \n.-01etn'));

function edited(json, [place, removed, added]) {
  const at = place % json.length;
  return `${json.slice(0, at)}${added}${json.slice(at + removed)}`;
}

/** What the ordinary way gives, if the text is one that may be deferred. */
function eagerly(text, maxDepth, maxValues) {
  try {
    const { isPlain, deepest, values } = scan(text, maxDepth, maxValues);
    return isPlain ? { json: JSON.stringify(JSON.parse(text)), origin: { text, depth: deepest, values } } : undefined;
  } catch {
    return undefined;
  }
}

function compare(text, maxDepth = 50, maxValues = 1000) {
  const value = parseWhenRead(text, maxDepth, maxValues);
  expect(value && { json: JSON.stringify(value), origin: originOf(value) }, text).toEqual(
    eagerly(text, maxDepth, maxValues),
  );
  return value !== undefined;
}

test.each([
  ...["0", "-1", "-0.5", "0.25", "-0", "-0.00", "01", "1.", ".5", "-", "+1", "1e3", "1.5.5", "123456789012345"],
  ...["1234567890123456", "true", "tru", "truee", "nul", "false", "x", "", "[]", "{}", "[,]", "[1,]", "[1 2]", "[}"],
  ...['{"a"}', '{"a":}', '{"a":1,}', "{1:1}", '{"a"::1}', '["a":1]', '"a""b"', '"a', '"\\""', '"\\\\"', '"\\x"', "\\n"],
  ...['"\\u12"', '"\\u00e9"', '"a\nb"', '"\0"', '"\x7f\ud800"', "\v1", "\u00a01", "\r\n\t 1", "1}", "1},{", '1}"a"'],
  ...['1,"__proto__":{"a":1},"7":2,"value":3,"\\u0076alue":[4]'],
])("a field of %j is taken or left as the parser would", (value) => {
  compare(`{${PADDING},"value":${value}}`);
  compare(` {"value":[${value}],${PADDING}}\n`);
  compare(`{${PADDING},"rows":[{"a":1,"b":2},{"a":1,"b":${value}},{"a":${value},"b":2}]}`);
});

test("so is any JSON with one character changed", () => {
  const taken = fc
    .sample(fc.tuple(fc.jsonValue({ maxDepth: 3 }), fc.nat(1), EDIT), { seed: 3, numRuns: 4000 })
    .filter(([value, indent, edit]) => {
      const simple = (_, part) => (typeof part === "number" ? Math.round((part % 1e6) * 8) / 8 : part);
      const json = JSON.stringify({ value }, simple, indent).slice(1);
      return compare(`{${PADDING},${edited(json, edit)}`);
    });
  expect(taken.length).toBeGreaterThan(1000);
  expect(taken.length).toBeLessThan(3000);
});

test("so are rows with one character changed", () => {
  const cell = fc.oneof(fc.integer(), fc.constantFrom(0, -0.5, 12.25, 999_999_999_999_999, true, null, "", "a,b", "→"));
  const rows = fc.array(fc.record({ a: cell, b: cell, c: cell }, { requiredKeys: ["a", "b"] }), { minLength: 3 });
  const taken = fc.sample(fc.tuple(rows, EDIT), { seed: 4, numRuns: 4000 }).filter(([list, edit]) => {
    return compare(`{${PADDING},"rows":${edited(JSON.stringify(list), edit)}}`);
  });
  expect(taken.length).toBeGreaterThan(500);
  expect(taken.length).toBeLessThan(3000);
});

test("a control character is found at any distance from the last", () => {
  for (const length of [4000, 4090, 4096, 4100, 9000])
    for (const text of [`"${"x".repeat(length)}\t"`, `[${'"x",'.repeat(length / 4)}"\t"]`])
      expect(compare(`{"a":"b","c":${text}}`, 50, 10_000)).toBe(false);
});

test("the limits are those of the parser", () => {
  const text = `{${PADDING},"a":[[1,2],{}]}`;
  expect([compare(text, 3, 7), compare(text, 2, 7), compare(text, 3, 6)]).toEqual([true, false, false]);
  const rows = `{${PADDING},"a":[{"b":1,"c":2},[{"b":1,"c":2}]]}`;
  expect([compare(rows, 4, 9), compare(rows, 3, 9), compare(rows, 4, 8)]).toEqual([true, false, false]);
});

test("a large field is parsed once, when it is first read", async () => {
  const rows = Array(DEFERRED_FROM_LENGTH).fill({ a: 1 });
  const parse = vi.spyOn(JSON, "parse");
  const longParses = () => parse.mock.calls.filter(([text]) => text.length > 100).length;
  const value = await parseInSlices(JSON.stringify({ id: 7, rows }), DEFAULT_SIZE_LIMITS, { keepsText: true });
  expect([value.id, Object.keys(value), longParses()]).toEqual([7, ["id", "rows"], 0]);
  expect(value.rows).toBe(value.rows);
  expect(longParses()).toBe(1);
  parse.mockRestore();
  expect(structuredClone(value)).toEqual({ id: 7, rows });
});
