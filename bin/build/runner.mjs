import { root } from "../setup/shell.mjs";

/** Bundles code that hosts a sandbox. Each entry becomes one file that imports nothing, as its host can load nothing. */
export async function bundleHosts(entryPoints, outdir) {
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: root,
    entryPoints,
    entryNames: "[name]",
    outdir,
    bundle: true,
    minify: true,
    platform: "browser",
    format: "esm",
    target: "es2022",
    // A library that only looks for it would make Deno set up all of Node.js.
    define: { process: "undefined" },
    logLevel: "warning",
  });
}

export const stage = {
  name: "runner",
  label: "Building the runners",
  inputs: ["lib/flow", "lib/sandbox", "lib/script"],
  outputs: ["dist/runner"],
  run: () => bundleHosts(["lib/sandbox/deno/runners/*.ts"], "dist/runner"),
};
