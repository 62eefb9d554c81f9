import { describe, expect, test } from "vitest";
import { loop, manual, step } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";
import { canJail, flowOf, js, py, runStep } from "./testing/containers";

const ts = (code, config?) => js(code, { language: "typescript", ...config });

describe.runIf(await canJail("scripts in containers"))("in a container", () => {
  const server = sharedServer({ RUNNEL_MAX_CONTAINERS: "2" });

  test.each([
    ["transform", js("result = [input.n + 1, require('os').hostname()]"), [2, "sandbox"]],
    ["output", js("const output = await Promise.resolve(input.n)", { style: "output" }), 1],
    ["main", js("function main() { return context.utils.trim(context.environment) }", { style: "main" }), "test"],
    ["script", js("return $data.extra", { style: "script", input: { extra: "{{input.n}}" } }), 1],
    ["variables", js("return n + input.n", { style: "variables" }), 2],
    ["parameters", js("return parameters.n", { style: "parameters" }), 1],
    ["print", js("setTimeout(() => process.stdout.write('2]\\n'), 5); console.log('[1,')", { style: "print" }), [1, 2]],
    ["transform in Python", py("import datetime\nresult = [input['n'], datetime.date(2020, 1, 2)]"), [1, "2020-01-02"]],
    ["n8n", js("return { day: $now.set({ day: $json.n }).day }", { style: "n8n", each: true }), [{ json: { day: 1 } }]],
    ["arguments", ts("export const main = (n: number, m?: number) => [n, m]", { style: "arguments" }), [1, null]],
    ["arguments in Python", py("async def main(n, m=2): return n + m", { style: "arguments" }), 3],
    ["parameters in Python", py("print(parameters['n'])", { style: "parameters" }), 1],
    ["print in Python", py("import os\nprint(n, end='', flush=True)\nos.system('echo 2')", { style: "print" }), 12],
  ])("the style %s gives its value", async (_style, config, output) => {
    expect(await runStep(server, config, { n: 1 })).toMatchObject({ error: null, output });
  });

  test("Node.js's own classes keep their data", async () => {
    const code = `const form = new FormData()
form.append("a", "1"); form.append("scan", new Blob(["hi"], { type: "text/plain" }), "a.txt")
result = [form, new Blob(["hi"]), new Headers({ A: "1" }), new URLSearchParams("a=1"), new Set([1]).values(), new Blob(["hi"]).stream(), 1.5e18]`;
    const scan = { filename: "a.txt", contentType: "text/plain", size: 2, base64: "aGk=" };
    const output = [{ a: "1", scan }, "aGk=", { a: "1" }, { a: "1" }, [1], ["aGk="], 1.5e18];
    expect(await runStep(server, js(code))).toMatchObject({ error: null, output });
  });

  test("big integers, the time zone and the locale are as on every runtime", async () => {
    const flow = flowOf(
      py("result = 2 ** 70"),
      js("result = [String(last_output + 1n), new Date(0).getHours(), (1234.5).toLocaleString()]"),
    );
    expect((await server.api.runs.start({ flow })).output).toEqual(["1180591620717411303425", 0, "1,234.5"]);
  });

  test.each([
    [js("\nnull.x"), { reason: "exception", line: 2, stack: expect.not.stringContaining("/runnel") }],
    [js("let = = 1"), { reason: "syntax", line: 1 }],
    [js("import x from 'absent'"), { reason: "library", message: expect.stringContaining("Package.json"), line: 1 }],
    [js("result = new Response('lost')"), { message: expect.stringContaining("whose body was not read") }],
    [
      js("process.stdout.write(Buffer.from([233]))", { style: "print" }),
      { message: expect.stringContaining("not UTF-8") },
    ],
    [js("process.exit(3)"), { message: "The script exited with status 3." }],
    [js("await new Promise(() => {})"), { code: "TIMEOUT", message: expect.stringContaining("never finish") }],
    [js("await look_up()", { tools: ["look-up"] }), { reason: "config" }],
    [js("await collections.list('orders')"), { reason: "config", line: 1 }],
    [js("require('fs').writeSync(3, 'log {\\n')"), { message: expect.stringContaining("a broken message") }],
    [js("for (const all = [];;) all.push({ at: all.length })", { memoryMb: 32 }), { reason: "memory" }],
    [py("\n{}['x']"), { reason: "exception", message: "KeyError: 'x'", line: 2 }],
    [py("import absent"), { reason: "library", message: expect.stringContaining("Requirements") }],
    [py("import os\nos.kill(os.getpid(), 9)"), { message: "The script's process ended with signal 9." }],
  ])("a failure names its cause: %o", async (config, error) => {
    expect((await runStep(server, config)).error).toMatchObject(error);
  });

  test("garbage does not count against the memory limit", async () => {
    const code =
      "const held = []\nfor (let n = 0; n < 6e6; n++) held[n % 3e5] = { n, half: n + 0.5 }\nresult = held.length";
    expect(await runStep(server, js(code, { memoryMb: 96 }))).toMatchObject({ error: null, output: 300_000 });
  });

  test("a jail that was started ahead has nothing of the step before, and obeys its own network setting", async () => {
    const code = `const fs = require("fs"), found = [fs.readdirSync("."), fs.readdirSync("/tmp"), globalThis.mark ?? null]
fs.writeFileSync("left", ""); fs.writeFileSync("/tmp/left", ""); globalThis.mark = 1
return [...found, await (await fetch("${server.url}")).text()]`;
    const run = async (networkAccess) =>
      (await runStep(server, js(code, { style: "parameters", networkAccess }))).output;
    for (let round = 0; round < 2; round++) {
      expect(await run("off")).toEqual([[], [], null, expect.stringContaining("disabled")]);
      expect(await run({ allowedHostnames: [] })).toEqual([[], [], null, expect.stringContaining("allowlist")]);
    }
  });

  test("TypeScript keeps its lines when the compiler's output is reused", async () => {
    const config = ts("type A = 1\ninterface B {}\nthrow new Error('here')");
    for (let round = 0; round < 2; round++)
      expect((await runStep(server, config)).error).toMatchObject({ message: "Error: here", line: 3 });
  });

  test("the log has what subprocesses write, and survives a time-out", async () => {
    const code = "import os\nprint({'a': 1})\nos.system('echo out; printf err >&2')\nwhile True: pass";
    const { logs, error } = await runStep(server, py(code, { timeoutMs: 1000 }));
    expect(error.code).toBe("TIMEOUT");
    expect(logs.map(({ level, text }) => `${level} ${text}`).sort()).toEqual(["error err", "log out", 'log {"a":1}']);
  });

  test("steps beyond the limit wait their turn, and cancelling ends them all", async () => {
    const endless = py("import time\ntime.sleep(600)", { style: "print" });
    const config = { items: "{{input}}", concurrency: 3, body: { steps: [step("work", "code", endless)] } };
    const flow = manual({ ...loop("each", ""), config });
    let id, last;
    for await (last of server.api.runs.stream({ flow, ctx: { input: [1, 2, 3] } })) {
      id ??= last.run.id;
      if (last.progress === "Waiting for a free container") await server.api.runs.cancel(id);
    }
    expect(last.run.status).toBe("cancelled");
    expect((await runStep(server, py("result = 1"))).output).toBe(1);
  });

  test("seconds and tokens are recorded for each run, and summed for each project", async () => {
    const { api, projectId } = await server.otherProject();
    const flow = flowOf(py("import time\ntime.sleep(0.1)"), py("import time\ntime.sleep(0.1)\n1 / 0"));
    const { id: flowId } = await api.flows.create(flow);
    const saved = await api.runs.start({ flowId });
    const inline = await api.runs.start({ flow: flowOf(py("")) });
    const tokens = { kind: "model", model: "small", inputTokens: 7, outputTokens: 3 };
    await Promise.all([1, 2].map(() => server.services.db.usage.add({ projectId, flowId, runId: saved.id }, tokens)));

    const [first, second] = await Promise.all([saved, inline].map(({ id }) => api.usage({ runId: id })));
    expect(first.total.containerSeconds).toBeGreaterThan(0.2);
    const all = await api.usage();
    expect(all.total.containerSeconds).toBeCloseTo(first.total.containerSeconds + second.total.containerSeconds);
    expect(all.models).toEqual([{ model: "small", inputTokens: 14, outputTokens: 6 }]);
    expect(all.flows).toContainEqual({ flowId, flowName: "Test", ...first.total });
    expect(all.flows).toContainEqual({ flowId: null, flowName: null, ...second.total });
    expect(all.days[0].day).toMatch(/^\d{4}-\d\d-\d\d$/);
    expect((await api.usage({ until: "2020-01-01" })).days).toEqual([]);
    expect((await server.api.usage({ runId: saved.id })).total.containerSeconds).toBe(0);
    await expect(api.usage({ since: "yesterday" })).rejects.toMatchObject({ status: 400 });
  });

  test("the server says which runtimes it has", async () => {
    expect((await server.api.info()).runtimes).toMatchObject({
      quickjs: { available: true },
      container: { available: true, reason: null, without: {} },
      daytona: { available: false, reason: expect.stringContaining("Daytona API key not configured") },
    });
  });
});
