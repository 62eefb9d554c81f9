import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { root } from "./setup/shell.mjs";

const text = (file) => readFileSync(join(root, file), "utf8");
const { dependencies } = JSON.parse(text("package.json"));

/** Deno is started as a program, pino is required at the first log line, yaml in a thread, and React is Next's peer. */
const NEVER_IMPORTED = ["deno", "pino", "react", "react-dom", "yaml"];

test("the dependencies are what an installed Runnel loads: all else belongs in devDependencies", async () => {
  const options = { bundle: true, packages: "external", platform: "node", format: "esm", outdir: "unused" };
  const entryPoints = ["dist/cli.mjs", "dist/sdk.mjs"];
  const { metafile } = await build({ ...options, absWorkingDir: root, entryPoints, write: false, metafile: true });
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.map(({ path }) => path))
    .filter((path) => !isBuiltin(path))
    .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  expect(Object.keys(dependencies).sort()).toEqual([...new Set([...imported, ...NEVER_IMPORTED])].sort());
});

test("a package whose output is shipped is installed in the version that wrote it", () => {
  for (const name of ["next", "@prisma/client"])
    expect(dependencies[name], name).toBe(JSON.parse(text(`node_modules/${name}/package.json`)).version);
});

test("the lock file names no registry, so it works with any", () => {
  expect(text("package-lock.json")).not.toContain('"resolved"');
});
