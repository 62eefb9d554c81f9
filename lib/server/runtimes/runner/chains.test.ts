import { expect, test, vi } from "vitest";
import { FED_VALUE } from "@/lib/script/fed-value";
import { gate, jobOf, PATIENTLY, poolForTest } from "./testing/jobs";

const FIRST = "if (!input.isSilent) result = input.isLong ? 'x'.repeat(20_000) : { n: input.n }";
const SECOND = `log("second")
if (input.calls) await ask()
if (input.fails) throw new Error("no")
result = { got: last_output?.length ?? last_output, at: input.isTimed && Date.now() }`;

/** Gives a function that runs `FIRST` and then `SECOND`, once the pool has been seen to send them together. */
async function twoInARow() {
  const pool = poolForTest();
  async function run(input, { between = async (value) => value, ...second } = {}) {
    const { signal } = new AbortController();
    const { source, features, limits } = jobOf(SECOND);
    const known = { stepKey: "second", source, features, limits, names: { input, last_output: FED_VALUE } };
    const next = () => [{ ...known, isForeseen: () => true }];
    const first = pool.script(FIRST, { signal, names: { input }, next });
    await Promise.resolve();
    const wasSentAhead = pool.status().runners.some(({ scripts }) => scripts === 2);
    const names = { input, last_output: await between((await first).value ?? "passed on") };
    const going = pool.script(second.code ?? SECOND, { signal, stepKey: "second", names, ...second });
    const wasQueued = pool.status().queued > 0;
    return { ...(await going), wasSentAhead: wasSentAhead && !wasQueued };
  }
  const untilAhead = () => vi.waitUntil(async () => (await run({ n: 0 })).wasSentAhead, PATIENTLY);
  return async (...given) => (await untilAhead(), run(...given));
}

test("a script that was sent ahead gives what it would have given in its turn", async () => {
  const run = await twoInARow();
  expect(await run({ n: 2n ** 70n })).toMatchObject({ value: { got: { n: 2n ** 70n } }, logs: [{ text: "second" }] });
  expect((await run({ isSilent: true })).value).toEqual({ got: "passed on".length });
  expect((await run({ isLong: true })).value).toEqual({ got: 20_000 });
  expect(await run({ fails: true })).toMatchObject({ error: { message: "Error: no" }, logs: [{ text: "second" }] });
});

test("its result is not taken for another job", async () => {
  const run = await twoInARow();
  expect((await run({ n: 1 }, { between: async () => ({ n: 5 }) })).value).toEqual({ got: { n: 5 } });
  expect((await run({ n: 1 }, { code: "result = 'edited'" })).value).toBe("edited");
  expect((await run({ n: 1 }, { names: { input: { fails: true } } })).error.message).toBe("Error: no");
});

test("nor for one whose value has its fields in another order", async () => {
  const run = await twoInARow();
  const { value } = await run({ n: { a: 1, b: 2 } }, { between: async () => ({ n: { b: 2, a: 1 } }) });
  expect(Object.keys(value.got.n)).toEqual(["b", "a"]);
});

test("it reads the clock and calls out only in its turn", async () => {
  const run = await twoInARow();
  const held = gate();
  held.open();
  let turnAtMs;
  async function between(value) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(held.calls).toBe(0);
    turnAtMs = Date.now();
    return value;
  }
  expect((await run({ isTimed: true }, { between })).value.at).toBeGreaterThanOrEqual(turnAtMs);
  expect((await run({ n: 3, calls: true }, { between, bridge: held.bridge })).value).toEqual({ got: { n: 3 } });
  expect(held.calls).toBe(1);
});
