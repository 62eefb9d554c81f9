/** @module-tag long */
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "@/lib/server/base/installation";
import { examplesIn } from "@/lib/server/testing/manual";
import { TEST_TOKEN } from "@/lib/server/testing/people";
import { ownFolder, sharedServer } from "@/lib/server/testing/use-server";

const server = sharedServer();

async function run(cwd, command, ...args) {
  const env = { PATH: process.env.PATH, RUNNEL_URL: server.url, RUNNEL_TOKEN: TEST_TOKEN };
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

test.skipIf(process.platform === "win32")("each command in the manual prints what follows it", async () => {
  const folder = ownFolder();
  cpSync(join(PACKAGE_ROOT, "examples"), join(folder, "examples"), { recursive: true });
  const define = `exec 2>&1; runnel() { "${process.execPath}" "${PACKAGE_ROOT}/bin/runnel.mjs" "$@"; }`;
  const [, ...commands] = examplesIn("cli.md", "console").split(/^\$ /m);
  expect(commands.length).toBeGreaterThan(5);
  for (const [command, ...lines] of commands.map((text) => text.split("\n"))) {
    const printed = await run(folder, "sh", "-c", `${define}; ${command}`);
    expect(printed.replace(/(?<=revision \d of )[\w-]+/, "…"), command).toBe(lines.join("\n"));
  }
});

test("the SDK's examples print what their comments say", async () => {
  const folder = ownFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(PACKAGE_ROOT, join(folder, "node_modules/runnel"), "junction");
  const program = examplesIn("sdk.md", "ts");
  writeFileSync(join(folder, "examples.mjs"), transformSync(program, { loader: "ts" }).code);
  const expected = [...program.matchAll(/console\.log\(.*; \/\/ (.*\n)/g)].map(([, line]) => line);
  expect(expected.length).toBeGreaterThan(3);
  expect(await run(folder, process.execPath, "examples.mjs")).toBe(expected.join(""));
  expect(JSON.parse(readFileSync(join(folder, "shipping.json"), "utf8"))).toMatchObject({
    runnel: 1,
    name: "Shipping",
  });
});
