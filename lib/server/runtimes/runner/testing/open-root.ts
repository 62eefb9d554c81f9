import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll } from "vitest";
import { root } from "./jobs";

/** A folder that is removed after the file's tests. Call it at the top of the file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "runnel-runner-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A project root in which every runner is the open host. */
export function openRoot() {
  const folder = scratchFolder();
  const host = join(import.meta.dirname, "open-host.ts");
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  buildSync({
    entryPoints: { quickjs: host, pyodide: host, v8: host },
    outdir: join(folder, "dist/runner"),
    tsconfig: join(root, "tsconfig.json"),
    alias: { "@": root },
    bundle: true,
    format: "esm",
  });
  return folder;
}
