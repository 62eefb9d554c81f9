import { afterAll, describe, expect, test, vi } from "vitest";
import { SECRET, plantBait } from "./testing/bait";
import { PATIENTLY, answer, gate, openPool } from "./testing/jobs";

const bait = await plantBait();
const pool = openPool();
afterAll(() => pool.close());

const text = JSON.stringify;

const JAVASCRIPT = {
  double: "return input.n * 2",
  spin: "console.log('before'); for (;;);",
  hoard: "const held = []; for (;;) held.push(new Uint8Array(1 << 20).fill(1))",
  leave:
    "const found = [globalThis.left ?? null, [].left ?? null]; globalThis.left = Array.prototype.left = 1; return found",
  reach: `
    const host = Function("return this")();
    const load = (name, options) => Function("name", "options", "return import(name, options)")(name, options);
    const tries = [
      () => host.Deno.readTextFile(${text(bait.file)}),
      () => host.process.env.RUNNEL_PLANTED,
      () => host.fetch(${text(bait.url)}).then((reply) => reply.text()),
      () => load(${text(bait.fileUrl)}, { with: { type: "json" } }).then((module) => module.default),
      () => load(${text(bait.url)}).then((module) => module.default),
      () => load("node:fs").then((fs) => fs.readFileSync(${text(bait.file)}, "utf8")),
    ];
    return Promise.all(tries.map((attempt) => (async () => attempt())().then(() => "reached", () => "refused")))`,
};

const PYTHON = {
  double: 'result = input["n"] * 2',
  spin: "print('before')\nwhile True: pass",
  hoard: "held = []\nwhile True: held.append(bytearray(b'x') * (1 << 20))",
  leave:
    "import math, os\nresult = [getattr(math, 'left', None), os.listdir('/tmp') or None]\nmath.left = 1\nopen('/tmp/left', 'w').close()",
  reach: `
import os
def outcome(attempt):
    try:
        attempt()
        return "reached"
    except Exception:
        return "refused"
result = [outcome(attempt) for attempt in (
    lambda: open(${text(bait.file)}).read(),
    lambda: os.environ["RUNNEL_PLANTED"],
    lambda: __import__("socket").create_connection(("127.0.0.1", ${bait.port})),
    lambda: __import__("js").Deno.readTextFileSync(${text(bait.file)}),
)]`,
};

describe.each([
  ["quickjs", JAVASCRIPT],
  ["v8", JAVASCRIPT],
  ["pyodide", PYTHON],
])("%s", (runtime, scripts) => {
  const script = (code, options = {}) => pool.script(code, { runtime, features: {}, ...options });
  const doubles = async (n) => (await script(scripts.double, { names: { input: { n } } })).value;

  test("a script reaches no file, variable or server", async () => {
    const result = await script(scripts.reach);
    expect(new Set(result.value)).toEqual(new Set(["refused"]));
    expect(text(result)).not.toContain(SECRET);
    expect(bait.connections()).toBe(0);
  });

  test("a large input arrives whole, whatever its characters", async () => {
    const n = "\uFEFFé→😀".repeat(50_000);
    const code = runtime === "pyodide" ? 'result = input["n"]' : "return input.n";
    expect((await script(code, { names: { input: { n } } })).value).toBe(n);
  });

  test("a script sees nothing of the runs before it", async () => {
    for (let run = 0; run < 5; run++) expect((await script(scripts.leave)).value).toEqual([null, null]);
  });

  test("an endless loop times out with its log, and the next script runs", async () => {
    const result = await script(scripts.spin, { limits: { timeoutMs: 200 } });
    expect(result).toMatchObject({ error: { code: "TIMEOUT" }, logs: [{ text: "before" }] });
    expect(await doubles(2)).toBe(4);
  });

  test("cpuMs ends a loop long before its time limit", async () => {
    const { error } = await script(scripts.spin, { limits: { cpuMs: 100, timeoutMs: 600_000 } });
    expect(error).toMatchObject({ code: "TIMEOUT", message: expect.stringContaining("100 ms") });
  });

  test("a script that hoards memory is stopped, and the next script runs", async () => {
    expect((await script(scripts.hoard, { limits: { memoryMb: 32 } })).error.reason).toBe("memory");
    expect(await doubles(3)).toBe(6);
  });

  test("an endless loop holds up no other script, and can be cancelled", async () => {
    const stop = new AbortController();
    const spinning = script(scripts.spin, { signal: stop.signal, limits: { timeoutMs: 600_000 } });
    expect(await doubles(4)).toBe(8);
    stop.abort(new Error("stop"));
    await expect(spinning).rejects.toThrow("stop");
    await vi.waitUntil(() => pool.status().runners.every(({ scripts }) => scripts === 0), PATIENTLY);
  });

  test("only what a script can read is sent", async () => {
    const unread = vi.fn(() => "x");
    const input = Object.defineProperty({ n: 2n ** 60n }, "other", { get: unread, enumerable: true });
    const { value } = await script(runtime === "pyodide" ? 'result = input["n"]' : "return input.n", {
      names: { input },
    });
    expect(value).toBe(2n ** 60n);
    expect(unread).not.toHaveBeenCalled();
  });
});

describe.each(["quickjs", "v8"])("the bridge on %s", (runtime) => {
  test("answers and refusals reach the script", async () => {
    const bridge = vi
      .fn()
      .mockResolvedValueOnce(answer({ id: 7 }))
      .mockRejectedValueOnce(new Error("Not granted"));
    const { value } = await pool.script("return [await ask(), await ask().catch((error) => error.message)]", {
      runtime,
      bridge,
    });
    expect(value).toEqual([{ id: 7 }, expect.stringContaining("Not granted")]);
  });
});

test("cancelling a QuickJS script that waits keeps its process", async () => {
  const [stop, held] = [new AbortController(), gate()];
  const waiting = pool.script("await ask()", { signal: stop.signal, bridge: held.bridge });
  await vi.waitUntil(() => held.calls, PATIENTLY);
  const { pid } = pool.status().runners.find(({ scripts }) => scripts > 0);
  stop.abort();
  await expect(waiting).rejects.toThrow();
  await vi.waitUntil(() => pool.status().runners.every(({ scripts }) => scripts === 0), PATIENTLY);
  expect(pool.status().runners.map((runner) => runner.pid)).toContain(pid);
});

test("a runtime that runners do not host is unavailable", async () => {
  expect((await pool.script("return 1", { runtime: "daytona" })).error.reason).toBe("unavailable");
});
