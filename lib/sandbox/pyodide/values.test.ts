import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { testSandbox } from "./testing/python";

const { run, valueOf, errorOf } = testSandbox();
const PRELUDE = `import collections, dataclasses, datetime as d, decimal, enum, uuid
@dataclasses.dataclass
class Line:
    sku: str
    at: "d.date | None" = None
`;

const TABLE = [
  [
    "[d.date(2024, 2, 29), d.time(9, 5), d.datetime(2024, 1, 2, tzinfo=d.UTC)]",
    ["2024-02-29", "09:05:00", "2024-01-02T00:00:00+00:00"],
  ],
  ["[(1, 2), {3, 1}, frozenset()]", [[1, 2], [1, 3], []]],
  ["[Line('a', d.date.min)]", [{ sku: "a", at: "0001-01-01" }]],
  ["[bytes([0, 255]), bytearray(b'a'), decimal.Decimal('19.90')]", ["AP8=", "YQ==", "19.90"]],
  ["uuid.UUID(int=1)", "00000000-0000-0000-0000-000000000001"],
  ["[2**53 + 1, -(10**30)]", [2n ** 53n + 1n, -(10n ** 30n)]],
  ["[1.5e18, 2.0**53]", [1.5e18, 2 ** 53]],
  ["{1: 0, None: 0, 2.5: 0, False: 0}", { 1: 0, null: 0, 2.5: 0, false: 0 }],
  ["{d.date(2024, 1, 1): 0, (1, 2): 0}", { "2024-01-01": 0, "(1, 2)": 0 }],
  ["[collections.Counter('aa'), enum.StrEnum('E', 'x').x, enum.IntEnum('N', 'y').y]", [{ a: 2 }, "x", 1]],
  ["type('T', (), {'toJSON': lambda self: {'a': (1,)}})()", { a: [1] }],
  ["['{\"a\":1}', 'ñ😀\\0', '\\\\\\ud800']", ['{"a":1}', "ñ😀\0", "\\\ud800"]],
];

// A NaN beside the value sends it down the slower of the two ways of writing.
test.each(TABLE)("%s", async (expression, value) => {
  expect(await valueOf(`${PRELUDE}result = ${expression}`)).toEqual(value);
  expect(await valueOf(`${PRELUDE}result = [float("nan"), ${expression}]`)).toEqual([null, value]);
});

test("a cycle is marked, and a repeat is not", async () => {
  const code = 'p = {"z": 1}\nresult = {"a": p, "b": p}\nresult["me"] = [result]';
  expect(await valueOf(code)).toEqual({ a: { z: 1 }, b: { z: 1 }, me: ["[Circular]"] });
});

test("NaN and infinities give one warning that names the place", async () => {
  const { value, warnings } = await run("result = {'a': [1, float('inf'), float('nan')]}");
  expect(value).toEqual({ a: [1, null, null] });
  expect(warnings).toEqual([expect.stringContaining('result["a"][1]')]);
});

test.each(["1: 0, '1': 0", "'null': 0, None: 0", "False: 0, 'false': 0", "(1,): 0, '(1,)': 0"])(
  "keys that are one as text are refused: %s",
  async (entries) => expect((await errorOf(`result = [{${entries}}]`)).message).toContain("result[0] has two keys"),
);

test("printed bytes that are not text are refused", async () => {
  const error = await errorOf("import sys\nsys.stdout.buffer.write(b'Ren\\xe9e')", { rule: { prints: true } });
  expect(error.message).toContain("not UTF-8");
});

test("any other object is an error that names its path and type", async () => {
  expect((await errorOf("result = {'deep': [object()]}")).message).toContain('result["deep"][0] is of type object');
  expect((await errorOf("result = map(str, [])")).message).toContain("list()");
});

test.each([
  ["result = 'é' * 500", {}],
  ["result = [1]\nfor _ in range(60): result = [result, result]", { memoryMb: 8 }],
  ["result = 10**5000", {}],
  ["while True: print('x' * 100)", { rule: { prints: true } }],
  ["try: print('x' * 2000)\nexcept: pass", { rule: { prints: true } }],
  ["print('[' * 300 + ']' * 300)", { rule: { prints: true } }],
])("too large: %s", async (code, options) => {
  expect(await errorOf(code, { outputBytes: 1000, ...options })).toMatchObject({ reason: "size" });
});

test("depth is counted exactly, and brackets in text do not count", async () => {
  const nested = (depth) => `result = '\\\\"[{' * 300 + '\\\\'\nfor _ in range(${depth}): result = ['', result]`;
  expect(await errorOf(nested(256))).toBeUndefined();
  for (const depth of [257, 100_000])
    expect(await errorOf(nested(depth))).toMatchObject({ reason: "size", message: expect.stringContaining("256") });
});

test("any JSON comes back unchanged, as a result and when printed", async () => {
  const json = fc.oneof(
    fc.jsonValue({ stringUnit: "binary" }),
    fc.dictionary(fc.string(), fc.oneof(fc.bigInt(), fc.string({ unit: fc.constantFrom("\ud800", "\\", '"', "\r") }))),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(json, { maxLength: 8 }), async (values) => {
      const names = { input: parseJson(stringifyJson(values)) };
      expect(await valueOf("result = input", { names })).toEqual(names.input);
      expect(await valueOf("import json\nprint(json.dumps(input))", { names, rule: { prints: true } })).toEqual(
        names.input,
      );
    }),
    { seed: 314, numRuns: 80 },
  );
});
