import { describe, expect, test } from "vitest";
import { RUNTIMES } from "./testing/runtimes";

/** A bridge that answers a moment later, and refuses the collection "absent". */
function bridge() {
  const written = [];
  async function call(method, input) {
    await new Promise((resolve) => setTimeout(resolve, 1));
    if (method === "http.request") return { status: 200, headers: [], body: Buffer.from(input.body ?? "{}") };
    if (input.name === "absent") throw new Error("There is no such collection.");
    written.push({ ...input.data, atMs: Date.now() });
    return input.data;
  }
  return { written, call, features: { fetch: true, network: true } };
}

describe.each(RUNTIMES)("on $runtime", ({ run }) => {
  const save = "const save = (n) => collections.create('rows', { n })\n";

  test.each([
    "[1, 2].forEach(async (n) => { await fetch('https://a.test'); await save(n) })",
    "[1, 2].forEach(async (n) => { await null; await sleep(20 * n); await save(n) })",
    "save(1).then(() => new Promise((go) => setTimeout(go, 10))).then(() => save(2))",
    "[1, 2].forEach((n) => setTimeout(() => save(n), 10 * n))",
  ])("calls that nothing awaits are made: %s", async (code) => {
    const options = bridge();
    expect(await run(`${save};${code}\nreturn 'done'`, options)).toMatchObject({ value: "done", warnings: [] });
    expect(options.written.map(({ n }) => n)).toEqual([1, 2]);
  });

  test("the value is taken when the calls have settled", async () => {
    const code = "result = []\n;[1, 2].forEach(async (n) => { await sleep(5 * n); result.push((await save(n)).n) })";
    expect((await run(save + code, bridge())).value).toEqual([1, 2]);
    expect((await run(`${save}save(3).then(({ n }) => { result = n })`, bridge())).value).toBe(3);
  });

  test("an iterator in the value keeps its items when the value is taken again", async () => {
    expect((await run(`${save}sleep(50).then(save)\nreturn [1, 2].values()`, bridge())).value).toEqual([1, 2]);
  });

  test("data that is merely named collections does not make a stray rejection fatal", async () => {
    expect((await run("Promise.reject(1)\nreturn { collections: 1 }.collections")).value).toBe(1);
  });

  test("a pause before a call that nothing awaits is made in full", async () => {
    const options = bridge();
    const code = "result = Date.now()\nsleep(150).then(() => { log('late'); return save(Date.now()) })";
    const { value, logs } = await run(save + code, options);
    const [{ n, atMs }] = options.written;
    expect([n - value >= 149, atMs >= n, logs.length]).toEqual([true, true, 1]);
  });

  test("timers that lead to no call neither hold the script nor show", async () => {
    const code = `const stop = new AbortController()
      setTimeout(() => stop.abort(), 5e5)
      setTimeout(() => { log('late'); result = 0 }, 6e5)
      setInterval(() => {}, 1000)
      const again = () => setTimeout(again, 10); again()
      const late = new Promise((_, reject) => setTimeout(reject, 7e5, new Error('late')))
      result = (await Promise.race([fetch('https://a.test', { signal: stop.signal }), late, sleep(8e5)])).status`;
    expect(await run(code, bridge())).toMatchObject({ value: 200, logs: [], warnings: [] });
  });

  test("a call that is due after the time limit fails the step", async () => {
    const { error } = await run(`${save}sleep(1e6).then(save)\nreturn 1`, { ...bridge(), limits: { timeoutMs: 200 } });
    expect(error.reason).toBe("timeout");
  });

  test.each([
    "collections.create('absent', {})",
    "[1].forEach(async () => { await collections.create('absent', {}) })",
    "const kept = collections.create('absent', {}).then(() => 1)",
    "setTimeout(async () => { await collections.create('absent', {}) }, 5)",
    "await new Promise((go) => collections.create('absent', {}).then(go))",
  ])("a failed call that nothing handles fails the step: %s", async (code) => {
    const { error } = await run(`\n${code}\nreturn 'done'`, bridge());
    expect(error).toMatchObject({ message: expect.stringContaining("no such collection"), line: 2 });
  });

  test("a failed call may be handled late", async () => {
    const code = "const call = collections.create('absent', {})\nawait sleep(30)\nreturn call.catch(() => 'handled')";
    expect(await run(code, bridge())).toMatchObject({ value: "handled", warnings: [] });
  });

  test("bodies cross whole, as text and as bytes", async () => {
    const code = `import { fetch } from 'runnel'
      const echo = async (body) => [...await (await fetch('https://a.test', { method: 'POST', body })).bytes()]
      return Promise.all(['é😀', '\\uFEFFa', 'a\\0b', '\\uD800', '', new Uint8Array([0, 255, 128]), new Uint8Array(0)].map(echo))`;
    const sent = ["é😀", "\uFEFFa", "a\0b", "\uFFFD", "", [0, 255, 128], []];
    expect((await run(code, { ...bridge(), features: { network: true } })).value).toEqual(
      sent.map((one) => [...Buffer.from(one)]),
    );
  });

  test("the module's tools are found by either name, and any other is left to the server", async () => {
    const code = `import runnel, { tools } from 'runnel'
      return [await tools['find-order'](), await runnel.tools.find_order(), await tools.other(), Object.keys(await tools)]`;
    const { value } = await run(code, { tools: ["find-order"], call: (_, { name }) => name });
    expect(value).toEqual(["find-order", "find-order", "other", ["find-order"]]);
  });

  test("sleep is cut short only where the style says so", async () => {
    expect((await run("await sleep(1e9)\nreturn 1", { features: { maxSleepMs: 1 } })).value).toBe(1);
  });
});
