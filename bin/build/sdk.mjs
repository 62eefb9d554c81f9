import { root } from "../setup/shell.mjs";

export const stage = {
  name: "sdk",
  label: "Building the SDK",
  inputs: ["engine", "flow", "script", "sdk", "steps"].map((folder) => `lib/${folder}`),
  outputs: ["dist/sdk.mjs"],
  async run() {
    const { build } = await import("esbuild");
    await build({
      absWorkingDir: root,
      entryPoints: ["lib/sdk/package.ts"],
      outfile: "dist/sdk.mjs",
      bundle: true,
      packages: "external",
      platform: "neutral",
      format: "esm",
      target: "es2022",
      logLevel: "warning",
    });
  },
};
