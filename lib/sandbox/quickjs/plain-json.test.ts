import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { runScript } from "../javascript/testing/run-script";
import { Instance } from "./instance";

afterEach(() => vi.restoreAllMocks());

/** The outcome, and whether the host wrote its value. */
async function run(code, options) {
  const hold = vi.spyOn(Instance.prototype, "hold");
  const { valueJson, error, warnings } = await runScript(code, options);
  const isPlain = Boolean(hold.mock.results.at(-1)?.value);
  hold.mockRestore();
  return { outcome: { valueJson, error, warnings }, isPlain };
}

/** The same, with the guest writing it. */
async function runSlowly(code, options) {
  const hold = vi.spyOn(Instance.prototype, "hold").mockReturnValue("");
  const { valueJson, error, warnings } = await runScript(code, options);
  hold.mockRestore();
  return { valueJson, error, warnings };
}

test("plain data is written as JSON.stringify writes it", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 40 }),
    fc.string({ unit: "binary-ascii" }),
    fc.constantFrom("__proto__", "length", "é\u0080ÿ", "\ud800", "a\udc00", "\u2028", "\ufeff", "1e3", "-1", "01"),
  );
  const key = text.filter((name) => !/^(0|[1-9]\d*|then|toJSON)$/.test(name));
  const { value } = fc.letrec((again) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(text, fc.integer(), fc.maxSafeInteger(), fc.double({ noNaN: true, min: -1e15, max: 1e15 })),
      fc.constantFrom(true, false, null),
      fc.array(again("value")),
      fc.dictionary(key, again("value")),
    ),
  }));
  const json = JSON.stringify(fc.sample(value, { seed: 2, numRuns: 500 }));
  expect(await run("result = input", { namesJson: `{"input":${json}}` })).toEqual({
    outcome: { valueJson: json, warnings: [] },
    isPlain: true,
  });
});

test.each([
  "result = [undefined, { a: undefined, b: 1, c: undefined }, -0, 0.1 + 0.2, 5e-324, 2 ** 53 - 1, {}, []]",
  "result = { a: 1, b: 2, c: 3 }; delete result.a; result.d = 4; result.a = 5",
  "result = {}; for (let n = 0; n < 99; n++) result['k' + n] = n; for (let n = 0; n < 90; n++) delete result['k' + n]",
  "let text = ''; for (let n = 0; n < 3000; n++) text += n % 7 ? 'é\"\\n'.repeat(n % 300) : '😀'; result = [text]",
  "result = ['x'.repeat(9000) + '\\ud83d' + ('\\ude00' + 'y'.repeat(9000))]",
  "const part = { a: [1] }; result = [part, part]",
  "result = [1, 2, 3]; result.length = 1; result.push(4)",
  "result = Object.freeze({ a: Object.seal({ b: 1 }) })",
  "result = { '0123456789x': 1, abcdefghij: 2 }",
])("the host writes %s as the guest would", async (code) => {
  expect(await run(code)).toEqual({ outcome: await runSlowly(code), isPlain: true });
});

test.each([
  ...["1n", "2n ** 70n", "2 ** 53", "-1e300", "NaN", "Infinity", "Symbol()", "() => 1", "new Date(0)", "new Map()"],
  ...["new (class { a = 1 })()", "new (class extends Array {})(0)", "Object.create(null)", "Object.create({ a: 1 })"],
  ...[
    "new Proxy({ a: 1 }, {})",
    "new Proxy([1], {})",
    "Promise.resolve(1)",
    "new Uint8Array(2)",
    "Math",
    "new String()",
  ],
  ...["{ b: 1, 2: 2, 1: 3 }", "{ b: 1, 4294967294: 2 }", "{ get a() { return 1 } }", "{ toJSON: () => 1 }"],
  ...["{ then: (give) => give(1) }", "{ *[Symbol.iterator]() { yield 1 } }", "{ [Symbol.for('a')]: 1 }"],
  ...["Object.defineProperty({}, 'a', { value: 1 })", "[1, , 3]", "new Array(3)", "Object.assign([1], { length: 2 })"],
  ...["Object.assign([], { toJSON: () => 1 })", "((a) => (a.a = a))({})", "(function () { return arguments })(1)"],
  ...["(Object.prototype.toJSON = () => 1, {})", "(Array.prototype.toJSON = () => 1, [])"],
  ...["(Object.prototype[Symbol.iterator] = function* () { yield 1 }, {})", "Array(300).fill().reduce((a) => [a], 1)"],
])("%s is left to the guest", async (value) => {
  const code = `result = { value: ${value} }`;
  expect(await run(code)).toEqual({ outcome: await runSlowly(code), isPlain: false });
});

test.each([
  ["result = [[[1]]]", { jsonDepth: 3 }, true],
  ["result = [[[[1]]]]", { jsonDepth: 3 }, false],
  ["result = ['é'.repeat(48)]", { outputBytes: 100 }, true],
  ["result = ['é'.repeat(49)]", { outputBytes: 100 }, false],
  ["result = Array(99).fill().reduce((a) => [a, a], 1)", { outputBytes: 100_000 }, false],
  ["result = [Array(28).fill().reduce((a) => a + a, 'ab')]", { outputBytes: 100_000 }, false],
])("%s keeps to %j", async (code, limits, fits) => {
  const { outcome, isPlain } = await run(code, { limits });
  expect([isPlain, outcome.error?.reason]).toEqual([fits, fits ? undefined : "size"]);
});
