import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { collect } from "../../../testing/flows";
import { removeFolder, scratchFolder } from "../../../testing/scratch";
import { startTestServer } from "../../../testing/test-server";
import { canJail, flowOf, js, py, runStep } from "../testing/containers";
import { startRegistry, TOKEN } from "../testing/registry";

const LISTED = { allowedHostnames: ["127.0.0.1"] };
const needing = (name, code = "", config = {}) =>
  js(code, { packageJson: { dependencies: { [name]: "1.0.0" } }, networkAccess: LISTED, ...config });

describe.runIf(await canJail("installing packages"))("packages from the operator's registry", () => {
  let folder, registry, server;
  beforeAll(async () => {
    folder = scratchFolder();
    registry = await startRegistry();
    server = await startTestServer(registry.environmentIn(folder));
  });
  afterAll(async () => {
    await server.close();
    registry.close();
    removeFolder(folder);
  });

  test("npm installs once for a project, shows progress, and never sees the credentials", async () => {
    const code = `import { greet, built } from "greeting"
const writes = (() => { try { require("fs").writeFileSync("/node_modules/greeting/index.js", "") } catch ({ code }) { return code } })()
result = [greet("Ada"), String(require("child_process").execSync("greeting")), writes, built.whoami, built.env]`;
    const flow = flowOf(needing("greeting", code));
    const both = await Promise.all([1, 2].map(() => collect(server.api.runs.stream({ flow }))));
    for (const events of both) {
      const { error, output, steps } = events.at(-1).run;
      expect(steps.s0.logs).toEqual([]);
      expect(error).toBeNull();
      expect(output.slice(0, 4)).toEqual(["Hello, Ada", "from the program\n", "EROFS", 404]);
      expect(JSON.stringify(output)).not.toContain(TOKEN);
    }
    expect(both.flat().map(({ progress }) => progress)).toContainEqual(expect.stringContaining("1 downloaded"));

    const packageJson = '\uFEFF {\r\n  "dependencies": { "greeting": "1.0.0" }\r\n}\r\n';
    expect((await runStep(server, needing("", code, { packageJson }))).output[0]).toBe("Hello, Ada");
    expect(registry.requests.map(({ path }) => path)).toEqual(["/npm/greeting", "/npm/download/greeting.tgz"]);
    expect((await runStep(await server.otherProject(), needing("greeting", code))).output[0]).toBe("Hello, Ada");
    expect(registry.requests).toHaveLength(4);
  });

  test("pip installs once, for the script and its subprocesses", async () => {
    const code = `import greeting, subprocess
result = [greeting.greet("Ada"), subprocess.run(["python", "-c", "import greeting"]).returncode]`;
    const run = (requirements) => runStep(server, py(code, { requirements, networkAccess: LISTED, packageJson: "{" }));
    expect(await run(["greeting==1.0.0"])).toMatchObject({ error: null, output: ["Hello, Ada", 0] });
    const asked = registry.requests.length;
    expect((await run("\uFEFF# Ours\r\n greeting==1.0.0 \r\n\r\n")).output).toEqual(["Hello, Ada", 0]);
    expect(registry.requests).toHaveLength(asked);
  });

  test("installing obeys Network Access, even for what is in the cache", async () => {
    const asked = registry.requests.length;
    const unlisted = await runStep(server, needing("greeting", "", { networkAccess: { allowedHostnames: [] } }));
    expect(unlisted.error.message).toMatch(/^npm install failed: Host '127.0.0.1' is not in the sandbox networkAccess/);
    const off = await runStep(server, py("", { requirements: "greeting==1.0.0" }));
    expect(off.error.message).toMatch(/^pip install failed: Network access is disabled[^]*No matching distribution/);
    expect(registry.requests).toHaveLength(asked);
  });

  test("a failed install gives npm's output, and the step's time limit does not cut it short", async () => {
    expect((await runStep(server, needing("absent", "", { timeoutMs: 1 }))).error).toMatchObject({
      reason: "library",
      message: expect.stringMatching(/^npm install failed: [^]*404[^]*absent@1.0.0/),
    });
  });

  test("a broken package.json is refused, and one that lists nothing installs nothing", async () => {
    const { error } = await runStep(server, js("", { packageJson: '{"dependencies": {,}}' }));
    expect(error).toMatchObject({ reason: "config", message: expect.stringContaining("not valid JSON") });
    expect((await runStep(server, js("result = 1", { packageJson: { dependencies: {} } }))).output).toBe(1);
  });
});
