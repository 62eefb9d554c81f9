import { describe, expect, test } from "vitest";
import { RUNTIMES } from "./testing/runtimes";

const NETWORK = { features: { fetch: true, network: true } };

describe.each(RUNTIMES)("limits and isolation on $runtime", ({ run }) => {
  test.each([
    "for (;;) try { for (;;); } catch {} finally { continue }",
    "for (;;) await 0",
    "const spin = async () => { for (;;); }\nconst again = () => spin().catch(again)\nawait again()",
    "void (async () => { for (;;) await 0 })()\nresult = 1",
    "await new Promise(() => setInterval(() => {}))",
    "await sleep(4000)",
    ";/^(a+)+$/.test('a'.repeat(50) + '!')",
    "result = { get endless() { for (;;); } }",
  ])("stops %j at the time limit, and keeps its log", async (code) => {
    const { error, logs } = await run(`log('before')\n${code}`, { limits: { timeoutMs: 150 } });
    expect(error).toMatchObject({ code: "TIMEOUT", message: expect.stringContaining("150 ms") });
    expect(logs).toHaveLength(1);
  });

  test("the limit on computing does not count waiting", async () => {
    expect((await run("await sleep(400)\nresult = 1", { limits: { cpuMs: 300 } })).value).toBe(1);
    const { error } = await run("for (;;);", { limits: { cpuMs: 50 } });
    expect(error).toMatchObject({ code: "TIMEOUT", message: expect.stringContaining("computed") });
  });

  test("a promise that can never settle fails without waiting for the limit", async () => {
    const { error } = await run("clearTimeout(setTimeout(() => {}, 1e9))\nawait new Promise(() => {})", {
      limits: { timeoutMs: 600_000 },
    });
    expect(error).toMatchObject({ code: "TIMEOUT", message: expect.stringContaining("never finish") });
  });

  test.each([
    "const a = []\nfor (let n = 0; n < 40; n++) a.push(new Uint8Array(1 << 20).fill(1))\nresult = a.length",
    "const a = []\nfor (let n = 0; n < 1e6; n++) a.push({ n, a: [n] })\nawait sleep(1)\nresult = a.length",
    "try { globalThis.kept = new ArrayBuffer(1e8) } catch {}\nresult = 1",
  ])("stops %j at the memory limit", async (code) => {
    const { error } = await run(code, { limits: { memoryMb: 16 } });
    expect(error).toMatchObject({ reason: "memory", message: expect.stringContaining("16 MB") });
  });

  test("memory within the limit, and garbage beyond it, are allowed", async () => {
    const code =
      "const kept = new Uint8Array(12 << 20)\nfor (let n = 0; n < 40; n++) new Uint8Array(1 << 20)\nresult = kept.length";
    expect((await run(code, { limits: { memoryMb: 16 } })).value).toBe(12 << 20);
  });

  test("ordinary recursion works, and a runaway one is an error with a line", async () => {
    expect((await run("const f = (n) => (n ? 1 + f(n - 1) : 0)\nresult = f(1000)")).value).toBe(1000);
    const { error } = await run("\nconst f = (n) => 1 + f(n)\nf(1)");
    expect(error).toMatchObject({
      reason: "exception",
      line: 2,
      message: "RangeError: Maximum call stack size exceeded",
    });
    const inGetter = await run("const o = { get a() { return o.a } }\no.a");
    expect(inGetter.error).toMatchObject({
      reason: "exception",
      message: "RangeError: Maximum call stack size exceeded",
    });
  });

  test("timers fire in order, with jobs between them, and end with the script", async () => {
    const { value, logs } = await run(`
      const seen = []
      setTimeout(() => log('too late'), 1e6)
      clearTimeout(setTimeout(() => seen.push('cleared')))
      setTimeout((x) => { seen.push(x); queueMicrotask(() => seen.push('job')) }, 0, 'a')
      setTimeout(() => seen.push('b'))
      await new Promise((done) => { const id = setInterval(() => seen.push('tick') === 5 && done(clearInterval(id)), 1) })
      await sleep(5)
      result = seen`);
    expect({ value, logs }).toEqual({ value: ["a", "job", "b", "tick", "tick"], logs: [] });
  });

  test("work that was not awaited counts if it needs no waiting, and is pointed out if it does", async () => {
    expect(
      (await run("result = []\n;[1, 2].forEach(async (n) => result.push(await await await await n))")).value,
    ).toEqual([1, 2]);
    const { value, warnings } = await run("sleep(1000).then(() => { result = 1 })");
    expect({ value, warnings }).toEqual({ value: undefined, warnings: [expect.stringContaining("await")] });
  });

  test("a script that prints its value runs until nothing is left to do", async () => {
    const { value } = await run("sleep(2).then(() => sleep(2)).then(() => console.log(7))", {
      value: { prints: true },
    });
    expect(value).toBe(7);
  });

  test("an unhandled rejection is a warning in a script that cannot call out", async () => {
    const code = "Promise.reject(1).catch(() => {})\n;[1].forEach(async () => { throw new Error('lost') })";
    const { error, warnings } = await run(code);
    expect([error, warnings]).toEqual([undefined, ["Unhandled rejection on line 2: Error: lost"]]);
  });

  test("an error in a timer is a warning", async () => {
    const { value, warnings } = await run(
      "setTimeout(() => { throw new Error('a') })\nsetTimeout(async () => { throw 'b' })\nawait sleep(1)\nresult = 1",
    );
    expect(value).toBe(1);
    expect(warnings).toEqual(["Error in a timer on line 1: Error: a", "Error in a timer on line 2: b"]);
  });

  test("many bridge calls at once all get their own answers", async () => {
    const call = async (_method, { url }) => Promise.reject(new Error(url));
    const code =
      "result = await Promise.all(Array.from({ length: 300 }, (_, n) => fetch(`https://a.test/${n}`).catch((e) => e.message.endsWith(`/${n}`))))";
    expect((await run(code, { ...NETWORK, call })).value).toEqual(Array(300).fill(true));
  });

  test("a run ends when it is cancelled", async () => {
    const stop = new AbortController();
    const call = () => new Promise(() => stop.abort());
    const { error } = await run("await fetch('https://a.test')", { ...NETWORK, call, signal: stop.signal });
    expect(error.reason).toBe("cancelled");
  });

  test("nothing survives a run, and random numbers never repeat", async () => {
    const code = `import _ from 'lodash'
      result = [globalThis.left ?? [].left ?? _.left ?? null, Math.random(), _.random(1e15), crypto.randomUUID()]
      globalThis.left = Array.prototype.left = _.left = 1`;
    const values = [(await run(code)).value, (await run(code)).value, (await run(code)).value];
    expect(values.map(([left]) => left)).toEqual([null, null, null]);
    expect(new Set(values.flatMap(([, ...random]) => random)).size).toBe(9);
  });

  test("a library that earlier runs have compiled behaves and fails as it first did, also after another", async () => {
    const zod = "import { z } from 'zod'\nlog(z.coerce.number().parse('4'))\n  z.string().parse(1)";
    const yaml = "import { parse } from 'yaml'\nresult = parse('a: [1]')";
    const first = await run(zod);
    expect(first).toMatchObject({ logs: [{ text: "4" }], error: { line: 3 } });
    for (let round = 0; round < 2; round++) {
      expect(await run(zod)).toMatchObject({ logs: first.logs, error: first.error });
      expect(await run(zod)).toMatchObject({ logs: first.logs, error: first.error });
      expect((await run(yaml)).value).toEqual({ a: [1] });
    }
  });

  test("a script that changes the built-ins still gives its value and its log", async () => {
    const { value, logs } = await run(
      "JSON.stringify = JSON.parse = Date.now = Math.random = null\nArray.prototype.toJSON = () => 0\nlog('a')\nawait sleep(1)\nresult = { n: 1n }",
    );
    expect({ value, logs }).toEqual({ value: { n: 1 }, logs: [{ level: "log", text: "a" }] });
  });

  test("no road leads to the host", async () => {
    const { value } = await run(`
      const probe = 'return [typeof Deno, typeof process, typeof require, typeof postMessage].join()'
      const attempt = (start) => Promise.race([start().then(() => 'loaded', (error) => error), sleep(50)])
      const imports = await Promise.all(['node:fs', 'data:text/javascript,1'].flatMap((name) => {
        const code = 'import(' + JSON.stringify(name) + ')'
        return [() => eval(code), () => Function('return ' + code)(), () => Promise.resolve(code).then(eval)].map(attempt)
      }))
      let overflow
      const dive = () => { try { dive() } catch { try { crypto.randomUUID() } catch (error) { overflow ??= error; throw error } } }
      dive()
      const compilers = [globalThis, log, sleep(0), overflow, ...imports].map((thing) => thing?.constructor?.constructor)
      result = [imports.includes('loaded'), new Set(compilers.filter(Boolean).map((compile) => compile(probe)()))]`);
    expect(value).toEqual([false, ["undefined,undefined,undefined,undefined"]]);
  });
});

const [quickjs, v8] = RUNTIMES;

test("both runtimes have the same globals", async () => {
  const code = "result = Object.getOwnPropertyNames(globalThis).sort()";
  expect((await v8.run(code)).value).toEqual((await quickjs.run(code)).value);
});
