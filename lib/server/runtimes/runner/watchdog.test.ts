// A runner that keeps no limit and obeys no rule is still held to them from outside.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { PATIENTLY, busyPids, gate, openPool, poolForTest, root } from "./testing/jobs";
import { openRoot, scratchFolder } from "./testing/open-root";

const pool = openPool({ root: openRoot(), limits: { ...DEFAULT_SIZE_LIMITS, outputBytes: 1000, jsonDepth: 5 } });
afterAll(() => pool.close());
const script = (code, options = {}) => pool.script(code, { runtime: "pyodide", ...options });

describe("limits", () => {
  test("an endless loop is killed, its log is kept, and the next script runs", async () => {
    const result = await script('link.log({ level: "log", text: "before" }); for (;;);', { limits: { timeoutMs: 50 } });
    expect(result).toMatchObject({ error: { code: "TIMEOUT", reason: "timeout" }, logs: [{ text: "before" }] });
    expect(result.stats.wallTimeMs).toBeGreaterThanOrEqual(50);
    expect((await script("return 1")).value).toBe(1);
  });

  test("a cached script is timed although it never gets to say that it has started", async () => {
    const real = poolForTest();
    // This search is one operation, which QuickJS cannot interrupt.
    const code = 'result = "a".repeat(input * 100).indexOf("a".repeat(input) + "b")';
    const search = (input) => real.script(code, { names: { input }, limits: { timeoutMs: 200 } });
    expect((await search(1)).value).toBe(-1);
    expect((await search(100_000)).error.message).toBe("The script took longer than its limit of 200 ms.");
  });

  test("computing counts against cpuMs, and waiting does not", async () => {
    const limits = { cpuMs: 20 };
    expect((await script("for (;;);", { limits })).error).toMatchObject({
      reason: "timeout",
      message: expect.stringContaining("20 ms"),
    });
    expect((await script("await new Promise((done) => setTimeout(done, 500)); return 1", { limits })).value).toBe(1);
  });

  test("memory is limited, buffers included", async () => {
    const code =
      "const held = []; for (let i = 0; i < 1500; i++) held.push(new Uint8Array(1 << 20).fill(1)); for (;;) held.length;";
    const { error } = await script(code, { runtime: "v8", limits: { memoryMb: 32 } });
    expect(error).toMatchObject({ reason: "memory", message: expect.stringContaining("32 MB") });
  });

  test.each([
    ["too large", "return 'é'.repeat(600)"],
    ["too deep", "return [[[[[[1]]]]]]"],
  ])("an output that is %s is refused", async (_what, code) => {
    expect((await script(code)).error.reason).toBe("size");
  });

  test("a cancelled script that will not stop loses its process, and its calls are aborted", async () => {
    const stop = new AbortController();
    let callSignal;
    const bridge = (_method, _args, signal) => ((callSignal = signal), new Promise(() => {}));
    const running = script("await link.call('wait', { json: 'null' })", { signal: stop.signal, bridge });
    await vi.waitUntil(() => callSignal, PATIENTLY);
    const [pid] = busyPids(pool);
    stop.abort(new Error("stop"));
    await expect(running).rejects.toThrow("stop");
    expect(callSignal.aborted).toBe(true);
    await vi.waitUntil(() => pool.status().runners.every((runner) => runner.pid !== pid), PATIENTLY);
  });

  test("a runner that is killed from elsewhere fails its script clearly", async () => {
    const held = gate();
    const running = script("await link.call('wait', { json: 'null' })", { bridge: held.bridge });
    await vi.waitUntil(() => held.calls, PATIENTLY);
    process.kill(busyPids(pool)[0], "SIGKILL");
    expect((await running).error).toMatchObject({
      reason: "unavailable",
      message: expect.stringContaining("ended unexpectedly"),
    });
    expect(held.calls).toBe(1);
  });
});

describe("messages", () => {
  test.each([
    ["bytes that are no frame", "Deno.stdout.writeSync(new Uint8Array(20))", /broken message/],
    ["the promise of a huge frame", "Deno.stdout.writeSync(new Uint8Array(14).fill(255))", /size limits/],
    ["an unknown message", "send({ type: 'grant' })", /not valid/],
    [
      "a result for another run",
      "send({ type: 'done', id: 999, outcome: { warnings: [], cpuTimeMs: 0 } })",
      /unexpected "done"/,
    ],
    ["a second start, to reset the clock", "link.started()", /unexpected "started"/],
    ["a path out of the assets", "await assets.text('../../package.json')", /not valid/],
    [
      "endless requests for files",
      "for (let i = 0; i < 3000; i++) send({ type: 'asset', question: 0, path: 'x' })",
      /unexpected "asset"/,
    ],
  ])("%s ends the runner", async (_what, code, message) => {
    expect((await script(`${code}; await new Promise(() => {})`)).error.message).toMatch(message);
  });

  test("long lines are cut, and many calls take turns", async () => {
    const code = `
      link.log({ level: "log", text: "x".repeat(1e6) });
      return (await Promise.all(Array.from({ length: 1000 }, (_, n) => link.call("echo", { json: String(n) })))).at(-1).json`;
    const { value, logs } = await script(code, { bridge: async (_method, args) => args });
    expect(value).toBe("999");
    expect(logs[0].text).toHaveLength(65_536);
  });
});

describe("a broken install", () => {
  const folder = scratchFolder();

  test("says what to do at each stage of its repair", async () => {
    const broken = poolForTest({ root: folder });
    const unavailable = (message) => ({ reason: "unavailable", message: expect.stringMatching(message) });
    await expect(broken.ready()).rejects.toThrow(/Deno.*npm rebuild/);
    expect((await broken.script("return 1")).error).toMatchObject(unavailable(/Deno.*npm rebuild/));

    symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
    expect((await broken.script("return 1")).error).toMatchObject(unavailable(/quickjs\.js is missing.*npm run build/));

    mkdirSync(join(folder, "dist"));
    symlinkSync(join(root, "dist/runner"), join(folder, "dist/runner"), "junction");
    expect((await broken.script("return 1")).error).toMatchObject(
      unavailable(/public\/sandbox.*is missing.*npm run build/),
    );

    mkdirSync(join(folder, "public"));
    symlinkSync(join(root, "public/sandbox"), join(folder, "public/sandbox"), "junction");
    expect((await broken.script("return 1")).value).toBe(1);
  });
});
