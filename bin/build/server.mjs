import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUNDLED } from "../setup/bundled.mjs";
import { root } from "../setup/shell.mjs";

/**
 * Node.js 20 gives every object made as `{ ...a, b }` a hidden class of its own, which slows all code that reads it.
 * `{ ...null, ...a, b }` means the same, and shares one.
 */
async function shareHiddenClasses(code) {
  const [{ parse }, { default: MagicString }] = await Promise.all([import("acorn"), import("magic-string")]);
  const text = new MagicString(code);
  (function visit(node) {
    if (node.type === "ObjectExpression" && node.properties.length > 1 && node.properties[0].type === "SpreadElement")
      text.appendLeft(node.start + 1, "...null,");
    for (const child of Object.values(node).flat()) if (child?.type) visit(child);
  })(parse(code, { ecmaVersion: "latest", sourceType: "module" }));
  return text.toString();
}

export const stage = {
  name: "server",
  label: "Building the server",
  after: ["prisma"],
  inputs: ["lib", "bin/setup/bundled.mjs"],
  outputs: ["dist/cli.mjs"],
  async run() {
    const { build } = await import("esbuild");
    rmSync(join(root, "dist/cli"), { recursive: true, force: true });
    const { outputFiles } = await build({
      absWorkingDir: root,
      entryPoints: { cli: "lib/cli/main.ts" },
      outdir: "dist",
      outExtension: { ".js": ".mjs" },
      // Each command is a chunk of its own, so `runnel run` loads no database and no HTTP server.
      splitting: true,
      chunkNames: "cli/[name]-[hash]",
      bundle: true,
      packages: "external",
      alias: BUNDLED,
      platform: "node",
      format: "esm",
      target: "node20",
      logLevel: "warning",
      write: false,
    });
    for (const { path, text } of outputFiles) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, await shareHiddenClasses(text));
    }
  },
};
