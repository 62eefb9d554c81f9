import { expect, test } from "vitest";
import { canJail } from "@/lib/server/runtimes/container/testing/containers";
import { spawnRunnel } from "@/lib/server/testing/cli-process";
import { ownFolder } from "@/lib/server/testing/use-server";

const doctor = (environment) => spawnRunnel(["doctor"], { RUNNEL_DATA_DIR: ownFolder(), ...environment }).ended;

test("without bubblewrap it passes, and says what to install", async () => {
  const { code, stdout } = await doctor({ PATH: ownFolder() });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^ok +pyodide +Python 3\.\d+/m);
  expect(stdout).toMatch(/^no +runners in bubblewrap/m);
  expect(stdout).toMatch(/^no +container, JavaScript +Containers need (bubblewrap|Linux)/m);
});

test.runIf(await canJail("runnel doctor"))("it tells the languages apart, and shows no credentials", async () => {
  const { stdout } = await doctor({
    RUNNEL_CONTAINER_PYTHON: "absent-python",
    npm_config_registry: "https://build:password@packages.example.com/",
  });
  expect(stdout).toMatch(/^ok +runners in bubblewrap/m);
  expect(stdout).toMatch(/^ok +container, JavaScript +Node\.js \d+/m);
  expect(stdout).toMatch(/^no +container, Python +Python containers need Python/m);
  expect(stdout).toMatch(/^ok +npm packages +From packages\.example\.com$/m);
});
