import { rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

export const stage = {
  name: "server",
  label: "Building the server",
  after: ["prisma"],
  inputs: ["cli", "engine", "flow", "sandbox", "script", "sdk", "server", "steps"].map((folder) => `lib/${folder}`),
  outputs: ["dist/cli.mjs"],
  async run() {
    const { build } = await import("esbuild");
    rmSync(join(root, "dist/cli"), { recursive: true, force: true });
    await build({
      absWorkingDir: root,
      entryPoints: { cli: "lib/cli/main.ts" },
      outdir: "dist",
      outExtension: { ".js": ".mjs" },
      // Each command is a chunk of its own, so `runnel run` loads no database and no HTTP server.
      splitting: true,
      chunkNames: "cli/[name]-[hash]",
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      target: "node20",
      logLevel: "warning",
    });
  },
};
