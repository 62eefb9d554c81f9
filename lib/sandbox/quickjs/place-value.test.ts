import fc from "fast-check";
import { expect, test } from "vitest";
import { runScript } from "../javascript/testing/run-script";

test("a script gets the very value that its names' text stands for, however that is spelt", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 90 }),
    fc.constantFrom("__proto__", "7", "length", "é", "\ud800", "\0"),
  );
  const { value } = fc.letrec((again) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        text,
        fc.integer(),
        fc.maxSafeInteger(),
        fc.double({ noNaN: true, min: -1e15, max: 1e15 }),
        fc.boolean(),
        fc.constant(null),
      ),
      fc.array(again("value")),
      fc.array(fc.record({ имя: again("value"), "😀": text, a: text }, { requiredKeys: [] })),
      fc.dictionary(text, again("value")),
    ),
  }));
  const values = fc.sample(value, { seed: 1, numRuns: 300 });
  const spelt = `[${[0, 2].map((indent) => JSON.stringify(values, null, indent))}, {"a": 1, "\\u0061": 2}, 1E2, 1.0, ${JSON.stringify(Array(20_000).fill(0))}]`;
  const numbers = [2n ** 53n, -(2n ** 53n), 2n ** 63n, -(2n ** 63n), -(2n ** 63n) - 1n, 2n ** 64n - 1n, 10n ** 400n];
  const code = "result = [JSON.stringify(input), edges.map((n) => `${typeof n} ${Object.is(n, -0) ? '-0' : n}`)]";
  const namesJson = `{"input":${spelt},"edges":[-0,-2147483648,2147483648,1e21,${numbers}]}`;
  const [given, edges] = (await runScript(code, { namesJson })).value;
  expect(given).toBe(JSON.stringify(JSON.parse(spelt)));
  expect(edges).toEqual([
    ...["-0", "-2147483648", "2147483648", "1e+21"].map((digits) => `number ${digits}`),
    ...numbers.map((number) => `bigint ${number}`),
  ]);
});

/** Changes, shares and drops parts of a value by a fixed rule, and leaves cycles for the collector. */
function churn(rows) {
  const seen = {};
  for (let round = 0; round < 6; round++) {
    for (const [at, row] of rows.entries()) {
      const turn = (at + round) % 6;
      if (turn === 0) row[`new${round}`] = row.text += `${at}é`;
      if (turn === 1) Reflect.deleteProperty(row, Object.keys(row)[at % 2 ? 0 : 5]);
      if (turn === 2) row.list.push(...row.list, { round }, row.text);
      if (turn === 3) seen[row.text] = row.list.splice(0, 2);
      if (turn === 4) Object.defineProperty(row.inner, "a", { enumerable: at % 3 === 0 });
      if (turn === 5) [row.inner.self, row.inner] = [row.inner, { a: row.inner.a, was: Object.keys(row.inner) }];
      for (let count = 0, ring = {}; count < 10; count++) ring = ring.next = { ring, row };
    }
    rows.splice(round, rows.length / 10);
  }
  return JSON.stringify([rows, seen]);
}

test("a script can change and drop what it was given as it could its own values", async () => {
  const rows = Array.from({ length: 3000 }, (_, id) => ({
    id,
    text: `${id % 5 ? "a" : "я"}${"-".repeat(id % 40 ? id % 40 : id)}${id}`,
    list: Array.from({ length: id % 500 ? id % 4 : 400 }, (_, at) => (at % 2 ? at / 3 : [])),
    inner: id % 7 ? { a: id, 1: "one" } : { a: null },
    [`own${id % 50}`]: {},
    ...(id % 1000 === 1 && Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`k${at}`, `${at}`]))),
  }));
  const expected = churn(structuredClone(rows));
  expect((await runScript(`result = (${churn})(input)`, { names: { input: rows } })).value).toBe(expected);
});

test("answers that a script drops take no room, cycles included", async () => {
  const records = Array.from({ length: 5000 }, (_, id) => ({ id: `${id}`, data: { tags: ["a", "b"] } }));
  const code = `for (let page = 0; page < 60; page++) { const answer = await big(); answer.self = answer }
    result = 1`;
  const { value, error } = await runScript(code, {
    tools: ["big"],
    call: () => ({ records }),
    limits: { memoryMb: 32 },
  });
  expect(error ?? value).toBe(1);
});

test("a value that does not fit fails on memory", async () => {
  const input = Array(400_000).fill({ a: "text" });
  expect((await runScript("result = input.length", { names: { input }, limits: { memoryMb: 16 } })).error.reason).toBe(
    "memory",
  );
  expect((await runScript("result = input.length", { names: { input } })).value).toBe(400_000);
});
