import { expect, test, vi } from "vitest";
import { createBundles } from "../javascript/assets";
import { fileAssets, runnerOn, runScript } from "../javascript/testing/run-script";
import { createQuickJsSandbox } from ".";
import { createPool } from "./pool";

const NETWORK = { features: { fetch: true, network: true } };

test("scripts run in UTC wherever the host is", async () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(new Date(0).getHours()).toBe(9);
  const { value } = await runScript(
    "result = [new Date(0).getHours(), new Date(2024, 6, 1), new Date('2024-07-01T10:00')]",
  );
  vi.unstubAllEnvs();
  expect(value).toEqual([0, "2024-07-01T00:00:00.000Z", "2024-07-01T10:00:00.000Z"]);
});

test("a script that comes again starts as fresh as it did the first time, with its own step's settings", async () => {
  const run = runnerOn(createQuickJsSandbox(fileAssets));
  const code = `import _ from "lodash"
    const tag = (parts) => parts
    result = [input, typeof mine, typeof fetch, _.mine, tag\`a\`.raw[0], /a/y.lastIndex, typeof Buffer]
    globalThis.mine = _.mine = input
    globalThis.Buffer = undefined
    if (input % 4 === 3) null.line`;
  for (let input = 0; input < 16; input++) {
    const fetch = input % 2 === 0;
    const { value, error } = await run(code, { names: { input }, features: { fetch } });
    if (input % 4 === 3) expect(error).toMatchObject({ reason: "exception", line: 6 });
    else expect(value).toEqual([input, "undefined", fetch ? "function" : "undefined", null, "a", 0, "function"]);
  }
});

test("a script that comes again is not compiled again, and leaves the memory that compiling it would", async () => {
  const pool = await createPool(fileAssets, createBundles(fileAssets));
  const plan = { code: "(async () => [1, 2].map((n) => n * 2))", settings: { features: { fetch: true }, tools: [] } };
  const rounds = [];
  for (let round = 0; round < 3; round++) {
    const instance = await pool.take([]);
    const compile = vi.spyOn(instance, "prepare");
    pool.prepare(instance, plan);
    const { statics, heap } = instance.memory.snapshot(pool.layout);
    rounds.push({ compiled: compile.mock.calls.length, bytes: Buffer.concat([statics, heap]) });
    compile.mockRestore();
    pool.giveBack(instance);
  }
  expect(rounds.map(({ compiled }) => compiled)).toEqual([1, 1, 0]);
  expect(rounds[2].bytes.equals(rounds[0].bytes)).toBe(true);
});

test("runs that wait are in flight together, each with its own state", async () => {
  const waiting = [];
  const call = () =>
    new Promise((_resolve, reject) => waiting.push(reject) === 8 && waiting.forEach((end) => end(new Error())));
  const code = "globalThis.mine = input\nawait fetch('https://a.test').catch(() => {})\nresult = mine";
  const inputs = [1, 2, 3, 4, 5, 6, 7, 8];
  const outcomes = await Promise.all(inputs.map((input) => runScript(code, { ...NETWORK, call, names: { input } })));
  expect(outcomes.map(({ value }) => value)).toEqual(inputs);
});

test("a run is not charged for the time that another holds the thread", async () => {
  const call = async () => {
    await runScript("for (;;);", { limits: { timeoutMs: 1200 } });
    throw new Error("done");
  };
  const code = "result = await fetch('https://a.test').catch(() => 1)";
  expect((await runScript(code, { ...NETWORK, call, limits: { timeoutMs: 1000 } })).value).toBe(1);
});

test("a run can be cancelled while it computes", async () => {
  const stop = new AbortController();
  const { error } = await runScript("for (;;);", { signal: stop.signal, computing: () => stop.abort() });
  expect(error.reason).toBe("cancelled");
});

test("an instance that was halted deep in its stack has all of it again", async () => {
  const run = runnerOn(createQuickJsSandbox(fileAssets));
  const depth = "let n = 0; try { (function down() { n++; down() })() } catch {}; result = [n, typeof mine]";
  const { value } = await run(depth);
  for (let round = 0; round < 3; round++) {
    const stop = new AbortController();
    const code = "globalThis.mine = 1; (function down(n) { if (n) down(n - 1); else { log(1); for (;;); } })(300)";
    let ticks = 0;
    expect((await run(code, { signal: stop.signal, computing: () => ++ticks > 5 && stop.abort() })).logs).toHaveLength(
      1,
    );
  }
  expect((await run(depth)).value).toEqual(value);
});

test("a small limit holds on an instance that an earlier run grew", async () => {
  const code = "result = new Uint8Array(20 << 20).length";
  expect((await runScript(code)).value).toBe(20 << 20);
  expect((await runScript(code, { limits: { memoryMb: 4 } })).error.reason).toBe("memory");
});

test("restoring leaves none of the last run's bytes", async () => {
  const pool = await createPool(fileAssets, createBundles(fileAssets));
  const instance = await pool.take([]);
  const holdsSecret = () => Buffer.from(instance.memory.buffer).includes("s3cret");
  instance.deliver({ event: ["poll"], payload: `"${"s3cret".repeat(1e6)}"` });
  expect(holdsSecret()).toBe(true);
  pool.giveBack(instance);
  await pool.warm();
  expect(holdsSecret()).toBe(false);
});

test.each([3, 200, 900])("restoring clears the stack after calls %i deep", async (depth) => {
  const pool = await createPool(fileAssets, createBundles(fileAssets));
  const instance = await pool.take([]);
  const { staticEnd, heapStart } = pool.layout;
  const isStackClear = () =>
    Buffer.from(instance.memory.buffer, staticEnd, heapStart - staticEnd).equals(Buffer.alloc(heapStart - staticEnd));
  instance.prepare(`(function down(n) { return n && 1 + down(n - 1) })(${depth})`, { features: {}, tools: [] });
  expect(isStackClear()).toBe(false);
  pool.giveBack(instance);
  await pool.warm();
  expect(isStackClear()).toBe(true);
});

test("the compiler is fetched only for TypeScript, and a fetch that failed is tried again", async () => {
  const text = vi.fn(fileAssets.text);
  const run = runnerOn(createQuickJsSandbox({ ...fileAssets, text }));
  await run("result = 1");
  expect(text).not.toHaveBeenCalledWith("javascript/typescript.js");
  text.mockRejectedValueOnce(new Error("offline"));
  await expect(run("result = 1", { language: "typescript" })).rejects.toThrow("offline");
  expect((await run("result = 1 as number", { language: "typescript" })).value).toBe(1);
});
