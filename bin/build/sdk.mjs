import { BUNDLED } from "../setup/bundled.mjs";
import { root } from "../setup/shell.mjs";

export const stage = {
  name: "sdk",
  label: "Building the SDK",
  inputs: [
    "bin/setup/bundled.mjs",
    ...["actions", "engine", "flow", "host", "recording", "script", "sdk", "steps"].map((folder) => `lib/${folder}`),
  ],
  outputs: ["dist/sdk.mjs"],
  async run() {
    const { build } = await import("esbuild");
    await build({
      absWorkingDir: root,
      entryPoints: ["lib/sdk/package.ts"],
      outfile: "dist/sdk.mjs",
      bundle: true,
      packages: "external",
      alias: BUNDLED,
      platform: "neutral",
      format: "esm",
      target: "es2022",
      logLevel: "warning",
    });
  },
};
