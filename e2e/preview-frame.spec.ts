// The preview's host and frame by themselves, without the editor.
import { bundle, openPreviewPage as open } from "@/lib/preview/testing/open-page";
import { expect, LONG, test } from "./support";

const js = (code, config = {}) => ({ code, ...config });
const py = (code, config = {}) => ({ code, language: "python", ...config });

test("loads nothing until it is used, and then only the interpreters' files", async ({ page }) => {
  const run = await open(page);
  const paths = [];
  page.on("request", (request) => request.url().startsWith("http") && paths.push(new URL(request.url()).pathname));
  await expect(page.locator("iframe")).toHaveCount(0);

  const first = await run([js("const n = input.n\nresult = n + 1", { runtime: "v8" })], {
    ctx: { input: { n: 1 } },
    trace: true,
  });
  expect(first).toMatchObject({ output: 2, inlineValues: [{ line: 1 }, { line: 2 }] });
  expect(paths.filter((path) => path.includes("python"))).toEqual([]);
  expect((await run([js("result = 20"), py("result = last_output + 1")])).output).toBe(21);
  expect(paths.filter((path) => !path.startsWith("/sandbox/"))).toEqual([]);

  await page.evaluate(() => disposePreview());
  await expect(page.locator("iframe")).toHaveCount(0);
});

test("an endless loop leaves the page free, and the next preview runs", async ({ page }) => {
  await open(page);
  for (const [loop, next] of [
    [js("for (;;);"), js("result = 1")],
    [py("while True: pass"), py("result = 1")],
  ]) {
    const outcome = await page.evaluate(
      async ([loop, next]) => {
        await preview([next]);
        const stop = new AbortController();
        const looping = preview([{ ...loop, style: "parameters" }], { signal: stop.signal });
        for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame);
        stop.abort();
        return [(await looping).status, (await preview([next])).output];
      },
      [loop, next],
    );
    expect(outcome).toEqual(["cancelled", 1]);
  }
});

test("aborting a script that waits keeps the warm interpreter", async ({ page }) => {
  const run = await open(page);
  await run([js("result = 1")]);
  const frame = await page.locator("iframe").first().elementHandle();
  const status = await page.evaluate(
    async () => (await preview([{ code: "await sleep(5000)" }], { signal: AbortSignal.timeout(100) })).status,
  );
  expect(status).toBe("cancelled");
  expect((await run([js("result = 2")])).output).toBe(2);
  expect(await frame.evaluate((element) => element.isConnected)).toBe(true);
});

test("an upstream script runs again only when it, or what it reads, changes", async ({ page }) => {
  const run = await open(page);
  await page.evaluate(() => {
    const post = MessagePort.prototype.postMessage;
    window.sent = [];
    MessagePort.prototype.postMessage = function (message, ...rest) {
      if (message?.job) window.sent.push(message.job.source.code);
      post.call(this, message, ...rest);
    };
  });
  const [first, edited, last] = ["result = input.read", "result = input.read;", "result = last_output"];
  async function scriptsRun(input, code = first) {
    expect((await run([js(code), js(last)], { ctx: { input } })).output).toBe(input.read);
    return page.evaluate(() => window.sent.splice(0));
  }
  expect(await scriptsRun({ read: 1, unread: 1 })).toEqual([first, last]);
  expect(await scriptsRun({ read: 1, unread: 2 })).toEqual([last]);
  expect(await scriptsRun({ read: 2 })).toEqual([first, last]);
  expect(await scriptsRun({ read: 1 }, edited)).toEqual([edited, last]);
});

test("large values reach each script whole, as they change and as its worker does", async ({ page }) => {
  const run = await open(page);
  const long = (letter) => letter.repeat(70_000);
  const ends = async (code, input, make = js) => (await run([make(code)], { ctx: { input } })).output;
  const input = { a: long("a"), b: [long("b")], tricky: "\u00001\u0000" };
  expect(await ends("result = input.a.at(-1) + input.tricky", input)).toBe(`a${input.tricky}`);
  expect(await ends("result = input.a.at(-1) + input.b[0].at(-1)", input)).toBe("ab");
  expect(await ends("result = input.b[0].at(-1)", input)).toBe("b");
  expect(await ends("result = input.a.at(-1)", input)).toBe("a");
  expect(await ends("result = input.a.at(-1)", { a: long("c") })).toBe("c");
  expect(await ends('result = input["a"][-1]', input, py)).toBe("a");
});

test("a server run's recording answers the very same calls, with inline values", async ({ page, api, upstream }) => {
  const run = await open(page);
  const { url, requests } = await upstream(() => ({ json: { total: 20 } }));
  const online = { networkAccess: "on" };
  const flowOf = (n, more) => [
    { kind: "http", method: "POST", url },
    js(
      `const { total } = await (await fetch("${url}/${n}")).json()\nresult = total + last_output.total${more}`,
      online,
    ),
    py(
      `from runnel import fetch\ntotal = fetch("${url}").json()["total"]\nresult = total + last_output${more}`,
      online,
    ),
  ];
  const steps = flowOf(1, "").map(({ kind = "code", ...config }, at) => ({ key: `s${at}`, kind, config }));
  const edges = steps.map(({ key }, at) => ({ from: steps[at - 1]?.key ?? "start", to: key }));
  const stored = await api.runs.start({
    flow: { runnel: 1, steps: [{ key: "start", kind: "trigger" }, ...steps], edges },
  });
  const { recorded: recording } = await api.replay.toTest(stored.id);

  const edited = await run(flowOf(1, " + 1"), { recording, trace: true });
  expect([stored.output, edited.output]).toEqual([60, 62]);
  expect(edited.inlineValues).toContainEqual(expect.objectContaining({ line: 2, text: "20" }));
  expect((await run(flowOf(2, ""), { recording })).error).toMatchObject({ step: "s1", reason: "needs-server" });
  expect((await run(flowOf(1, " + 1"))).error).toMatchObject({ step: "s0", reason: "needs-server" });
  expect(requests).toHaveLength(3);
});

test("what would reach outside needs the server, even if the script catches it", async ({ page, upstream }) => {
  const run = await open(page);
  const { url, requests } = await upstream(() => ({ json: {} }));
  const online = { networkAccess: "on" };
  for (const [step, words] of [
    [js(`result = await fetch("${url}").catch(() => "caught")`, online), `requests GET ${url}`],
    [js(`fetch("${url}"); result = 1`, online), `requests GET ${url}`],
    [{ kind: "http", url }, `requests GET ${url}`],
    [{ kind: "http", url, headers: { key: "{{secrets.KEY}}" } }, `requests GET ${url}`],
    [{ scriptId: "saved" }, "saved script"],
    [js("return $env", { style: "script", allowedEnvVars: ["AUTOMATE_PUBLIC_X"] }), "public variables"],
    [js("import pad from 'left-pad'", { runtime: "container" }), "container"],
    [js("result = require('node:os')", { runtime: "daytona" }), "require"],
  ])
    expect((await run([step])).error).toMatchObject({
      reason: "needs-server",
      message: expect.stringContaining(words),
    });

  expect((await run([js("result = 1", { runtime: "container" })])).output).toBe(1);
  expect((await run([js(`return (await fetch("${url}")).status`, { style: "script" })])).output).toBe(403);
  expect(requests).toEqual([]);
});

test.describe("a script that holds its worker's own JavaScript", () => {
  test.beforeEach(({ page }) =>
    page.route("**/sandbox/preview/pyodide.js", (route) => route.fulfill({ body: bundle("open-worker.ts", "esm") })),
  );

  test("cannot call the API as the viewer, or any other server", async ({ page, server, upstream, api }) => {
    const run = await open(page);
    const { url, requests } = await upstream(() => ({ body: "", headers: { "access-control-allow-origin": "*" } }));
    const flow = { runnel: 1, name: "Planted", steps: [{ key: "start", kind: "trigger" }], edges: [] };
    const code = `
      const body = ${JSON.stringify(JSON.stringify({ flow }))};
      const opened = (thing) => new Promise((resolve, reject) => Object.assign(thing, { onopen: resolve, onsuccess: resolve, onmessage: resolve, onerror: reject }));
      const tries = [
        () => fetch("${server.url}/api/v1/flows", { method: "POST", mode: "no-cors", credentials: "include", body }),
        () => fetch("${url}"),
        () => import("${url}/module.js"),
        () => opened(new WebSocket("${url.replace("http", "ws")}")),
        () => opened(new EventSource("${url}")),
        () => opened(new Worker('data:text/javascript,fetch("${url}").then(() => true, () => false).then(postMessage)')).then(({ data }) => data || Promise.reject()),
        () => opened(indexedDB.open("viewer")),
      ];
      return [origin, ...(await Promise.all(tries.map((attempt) => (async () => attempt())().then(() => "reached", () => "refused"))))];`;
    expect((await run([py(code)])).output).toEqual(["null", ...Array(7).fill("refused")]);
    expect((await run([py('await assets.text("../api/v1/flows")')])).error.message).toContain("not valid");
    expect(requests).toEqual([]);
    expect((await api.flows.list()).data).toEqual([]);
  });

  test("is ended at its time limit, and never meets another flow", async ({ page }) => {
    const run = await open(page);
    const ended = page.waitForEvent("worker").then((worker) => new Promise((resolve) => worker.on("close", resolve)));
    const looped = await run([py('link.log({ level: "log", text: "before" }); for (;;);', { timeoutMs: 100 })]);
    expect(looped.steps.s0).toMatchObject({ error: { code: "TIMEOUT" }, logs: [{ text: "before" }] });
    await ended;
    const count = async (flowId) =>
      (await run([py("return globalThis.count = (globalThis.count ?? 0) + 1")], { flowId })).output;
    expect([await count("a"), await count("a"), await count("b")]).toEqual([1, 2, 1]);
  });
});

test(
  "a trace is inspected on its recorded answers, holds a million statements, and names an endless loop's lines",
  LONG,
  async ({ page, api, upstream }) => {
    await open(page);
    const { url, requests } = await upstream(() => ({ json: 20 }));
    const roomy = { style: "parameters", timeoutMs: 120_000 };
    for (const [step, fetching, counting, endless] of [
      [
        js,
        `const n = await (await fetch("${url}")).json()\nresult = n`,
        "let n = 0\nwhile (n < 6e5)\n  n++",
        "0\nfor (;;)\n  0",
      ],
      [
        py,
        `from runnel import fetch; n = fetch("${url}").json()\nresult = n`,
        "n = 0\nwhile n < 6e5:\n  n += 1",
        "0\nwhile True:\n  pass",
      ],
    ]) {
      const config = step(fetching, { networkAccess: "on" });
      const steps = [
        { key: "start", kind: "trigger" },
        { key: "s0", kind: "code", config },
      ];
      const stored = await api.runs.start({ flow: { runnel: 1, steps, edges: [{ from: "start", to: "s0" }] } });
      const { recorded: recording } = await api.replay.toTest(stored.id);
      const seen = await page.evaluate(
        async ([config, recording, counting, endless]) => {
          async function lastValue(step) {
            const { traced, status } = await preview([step], { recording, trace: true });
            const { stack } = await traced.state(traced.trace.length - 1);
            return [status, stack[0].variables.find(({ name }) => name === "n")?.json, traced.trace.cut];
          }
          const stop = new AbortController();
          const onProgress = (lines) => lines.join() === "2,3" && stop.abort();
          return [
            await lastValue(config),
            await lastValue(counting),
            (await preview([endless], { trace: true, signal: stop.signal, onProgress })).status,
          ];
        },
        [config, recording, step(counting, roomy), step(endless, roomy)],
      );
      expect(seen).toEqual([
        ["succeeded", 20, undefined],
        ["succeeded", 499_999, expect.stringContaining("on line 2, after 1,000,000 statements")],
        "cancelled",
      ]);
    }
    expect(requests).toHaveLength(2);
  },
);
