import { expect, test, vi } from "vitest";
import { gate, PATIENTLY, poolForTest } from "./testing/jobs";

const CODE = `globalThis.seen = (globalThis.seen ?? 0) + 1
if (input.calls) await ask()
if (input.isStuck) "a".repeat(1e7).indexOf("a".repeat(1e5) + "b")
if (input.fails) throw new Error("no " + input.n)
result = [input.n, seen]`;

/** Gives a function that runs `CODE`, once a runner has found it quick and lets others follow it. */
async function quickScript() {
  const pool = poolForTest();
  const run = (input, options = {}) => pool.script(CODE, { names: { input }, ...options });
  const scripts = () => pool.status().runners.map(({ scripts }) => scripts);
  await vi.waitUntil(async () => {
    const burst = Promise.all([1, 2, 3, 4].map((n) => run({ n })));
    await Promise.resolve();
    const isInOneRunner = scripts().includes(4);
    return (await burst, isInOneRunner);
  }, PATIENTLY);
  return run;
}

const numbers = (count) => Array.from({ length: count }, (_, n) => n);

test("quick scripts that follow each other have their own input, state and failure", async () => {
  const run = await quickScript();
  const results = await Promise.all(
    numbers(200).map((n) => run({ n, fails: n === 7, padding: n === 9 ? "x".repeat(50_000) : "" })),
  );
  expect(results.map(({ value, error }) => value ?? error.message)).toEqual(
    numbers(200).map((n) => (n === 7 ? "Error: no 7" : [n, 1])),
  );
});

test("none waits behind one that calls out, and no call is made twice", async () => {
  const run = await quickScript();
  const held = gate();
  const [first, second, third, ...others] = numbers(12).map((n) =>
    run({ n, calls: n === 1 || n === 2 }, { bridge: held.bridge }),
  );
  expect((await Promise.all([first, ...others])).map(({ value }) => value[0])).toEqual([0, ...numbers(12).slice(3)]);
  await vi.waitUntil(() => held.calls === 2, PATIENTLY);
  held.open();
  expect([(await second).value, (await third).value, held.calls]).toEqual([[1, 1], [2, 1], 2]);
});

test("one that is cancelled while it follows makes no call, and those behind it go on", async () => {
  const run = await quickScript();
  const [stop, held] = [new AbortController(), gate()];
  const [before, cancelled, after] = [
    run({ n: 0 }),
    run({ calls: true }, { bridge: held.bridge, signal: stop.signal }),
    run({ n: 2 }),
  ];
  await Promise.resolve();
  stop.abort(new Error("stopped"));
  await expect(cancelled).rejects.toThrow("stopped");
  expect([(await before).value, (await after).value, held.calls]).toEqual([[0, 1], [2, 1], 0]);
});

test("none waits behind one that is stuck in a native call", async () => {
  const run = await quickScript();
  const stop = new AbortController();
  const stuck = run({ isStuck: true }, { signal: stop.signal });
  const others = await Promise.all(numbers(5).map((n) => run({ n })));
  expect(others.map(({ value }) => value)).toEqual(numbers(5).map((n) => [n, 1]));
  stop.abort(new Error("stopped"));
  await expect(stuck).rejects.toThrow("stopped");
  expect((await run({ n: 9 })).value).toEqual([9, 1]);
});
