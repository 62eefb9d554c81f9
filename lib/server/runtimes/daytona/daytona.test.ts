// Through the real SDK, against the stand-in.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { canJail, flowOf, runStep } from "../container/testing/containers";
import { startRegistry } from "../container/testing/registry";
import { removeFolder, scratchFolder } from "../../testing/scratch";
import { ownGate, PATIENTLY, sharedServer } from "../../testing/use-server";
import { startDaytona } from "./testing/stand-in";

const js = (code, config = {}) => ({ runtime: "daytona", code, ...config });
const py = (code, config = {}) => js(code, { language: "python", ...config });

// The stand-in's sandboxes need the same programs as containers do.
describe.runIf(await canJail("Daytona"))("the daytona runtime", async () => {
  const folder = scratchFolder();
  const registry = await startRegistry();
  const daytona = await startDaytona(["dtn_server", "dtn_project"], registry.environmentIn(folder));
  const server = sharedServer({
    DAYTONA_API_URL: `${daytona.url}/api`,
    DAYTONA_API_KEY: "dtn_server",
    RUNNEL_MAX_OUTPUT_MB: "1",
  });
  const run = (config, input?) => runStep(server, config, input);
  afterAll(() => (daytona.close(), registry.close(), removeFolder(folder)));
  afterEach(() => {
    const left = [...daytona.sandboxes.keys()];
    daytona.sandboxes.clear();
    Object.assign(daytona, { intercept: undefined, startsAs: "started" });
    expect(left, "sandboxes that were not deleted").toEqual([]);
  });

  test.each([
    [js("result = [input.n + 1, new Date(0).getHours()]"), [42, 0]],
    [js("output = input", { style: "output" }), { n: 41 }],
    [js("const main = (): string => context.environment", { style: "main", language: "typescript" }), "test"],
    [js("return $selection", { style: "script" }), []],
    [js("return n", { style: "variables" }), 41],
    [js("console.log([n])", { style: "print" }), [41]],
    [py("result = input['n'] ** 12"), 41n ** 12n],
    [py("import os\nos.system('echo %d' % parameters['n'])", { style: "parameters" }), 41],
  ])("runs %j", async (config, output) => {
    expect(await run(config, { n: 41 })).toMatchObject({ status: "succeeded", output });
  });

  test("an error has its line and the log, and the time is recorded", async () => {
    const { id, steps } = await server.api.runs.start({ flow: flowOf(py("print('before')\n{}['x']")) });
    expect(steps.s0).toMatchObject({ error: { message: "KeyError: 'x'", line: 2 }, logs: [{ text: "before" }] });
    expect((await server.api.usage({ runId: id })).total.daytonaSeconds).toBeGreaterThan(0);
    expect(daytona.created.at(-1).asked).toMatchObject({ autoDeleteInterval: 0, ttlMinutes: 11 });
  });

  test.each([js("import { tools } from 'runnel'\nawait tools.find()"), py("from runnel import tools\ntools.find()")])(
    "the runnel module says that it cannot reach the server: $code",
    async (config) => {
      expect((await run(config)).error).toMatchObject({
        message: expect.stringContaining("cannot reach the server"),
        line: 2,
      });
    },
  );

  test("a script is stopped at its limits of time and output", async () => {
    expect((await run(js("for (;;);", { timeoutMs: 200 }))).error).toMatchObject({ code: "TIMEOUT" });
    const endless = js("for (;;) process.stdout.write('x'.repeat(1 << 20))", { style: "print" });
    expect((await run(endless)).error).toMatchObject({ reason: "size" });
  });

  test("the project's key comes first, is stored encrypted, and is explained when refused", async () => {
    const saved = await server.api.integrations.update({ daytonaKey: " dtn_project\r\n" });
    expect(saved.daytona).toEqual({ projectKey: true, serverKey: true });
    await run(js("1"));
    expect(daytona.created.at(-1).key).toBe("dtn_project");
    expect((await server.services.db.integrations.find("default")).sealedDaytonaKey).not.toContain("dtn_");

    await server.api.integrations.update({ daytonaKey: "dtn_wrong" });
    expect((await run(js("1"))).error.message).toMatch(/^Daytona refused the API key/);
    await server.api.integrations.update({ daytonaKey: null });
    await run(js("1"));
    expect(daytona.created.at(-1).key).toBe("dtn_server");
  });

  test("packages are installed for both languages, and a failed install says why", async () => {
    const slow = { style: "print" };
    const [npm, pip, missing] = await Promise.all([
      run(
        js("console.log(require('greeting').greet('npm'))", {
          ...slow,
          packageJson: '{"dependencies": {"greeting": "1"}}',
        }),
      ),
      run(py("import greeting\nprint(greeting.greet('pip'))", { ...slow, requirements: "greeting" })),
      run(js("1", { timeoutMs: 1, packageJson: { dependencies: { absent: "1" } } })),
    ]);
    expect([npm, pip].map(({ error, output }) => error ?? output)).toEqual(["Hello, npm", "Hello, pip"]);
    expect(missing.error.message).toMatch(/^npm install failed: .*404/s);
  });

  test("a kept sandbox is woken and reused, by its own project only", async () => {
    const flow = flowOf(js("require('fs').writeFileSync('note', 'kept')", { persistSandbox: true }));
    const { _sandboxId: id } = (await server.api.runs.start({ flow })).state;
    const kept = daytona.sandboxes.get(id);
    expect(kept.asked).toMatchObject({ autoStopInterval: 15, autoArchiveInterval: 5, autoDeleteInterval: 1440 });
    kept.state = "stopped";
    const read = py("result = open('note').read()", { reuseSandboxId: id });
    expect((await run(read)).output).toBe("kept");
    expect((await run({ ...read, code: "1 / 0" })).status).toBe("failed");
    expect(readdirSync(join(kept.home, "runnel/steps"))).toEqual([]);

    const foreign = await runStep(await server.otherProject(), read);
    const expired = await run({ ...read, reuseSandboxId: "../sandbox" });
    for (const { error } of [foreign, expired]) expect(error.message).toMatch(/^This project has no Daytona sandbox/);
    expect(daytona.sandboxes.delete(id)).toBe(true);
    expect((await run(read)).error.reason).toBe("config");
    expect((await run(js("throw 1", { persistSandbox: true }))).status).toBe("failed");
  });

  test("a cancel stops the script in a kept sandbox", async () => {
    const gate = await ownGate();
    const { state } = await server.api.runs.start({ flow: flowOf(js("1", { persistSandbox: true })) });
    const code = `require("fs").writeFileSync("pid", String(process.pid)); await fetch("${gate.url}")`;
    const flow = flowOf(js(code, { style: "print", reuseSandboxId: state._sandboxId }));
    const { id } = await server.api.runs.start({ flow, wait: false });
    await expect.poll(() => gate.requests.length, PATIENTLY).toBe(1);
    expect((await server.api.runs.cancel(id)).status).toBe("cancelled");
    const pid = readFileSync(join(daytona.sandboxes.get(state._sandboxId).home, "runnel/work/pid"), "utf8");
    await expect.poll(() => existsSync(`/proc/${pid}`), PATIENTLY).toBe(false);
    daytona.sandboxes.clear();
  });

  test.each(["POST /api/sandbox", "/process/execute"])("a cancel during %s deletes the sandbox", async (held) => {
    let release;
    daytona.intercept = (request) => request.endsWith(held) && new Promise((resolve) => (release = resolve));
    const before = daytona.created.length;
    const { id } = await server.api.runs.start({ flow: flowOf(js("1", { persistSandbox: true })), wait: false });
    await expect.poll(() => release, PATIENTLY).toBeDefined();
    expect((await server.api.runs.cancel(id)).status).toBe("cancelled");
    release(held === "/process/execute" && 404);
    await expect.poll(() => [daytona.created.length, daytona.sandboxes.size], PATIENTLY).toEqual([before + 1, 0]);
  });

  test.each(["/files/bulk-upload", "/process/execute", "/files/bulk-download", "start"])(
    "a fault at %s deletes the sandbox",
    async (failing) => {
      if (failing === "start") daytona.startsAs = "error";
      else daytona.intercept = (request) => request.endsWith(failing) && 500;
      const before = daytona.created.length;
      expect((await run(js("1", { persistSandbox: true }))).error).toMatchObject({ reason: "unavailable" });
      expect(daytona.created).toHaveLength(before + 1);
    },
  );

  test("a sandbox that cannot be deleted is a warning, and the result stands", async () => {
    daytona.intercept = (request) => request.startsWith("DELETE") && 503;
    expect(await run(js("result = 1"))).toMatchObject({
      output: 1,
      warnings: [expect.stringMatching(/left to expire/)],
    });
    daytona.sandboxes.clear();
  });
});
