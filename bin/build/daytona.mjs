import { root } from "../setup/shell.mjs";

const GUEST = "lib/server/runtimes/daytona/guest";
const OUTPUT = "dist/daytona/supervise.cjs";

export const stage = {
  name: "daytona",
  label: "Building the supervisor for Daytona's sandboxes",
  inputs: [GUEST],
  outputs: [OUTPUT],
  async run() {
    const { build } = await import("esbuild");
    await build({
      absWorkingDir: root,
      entryPoints: [`${GUEST}/supervise.ts`],
      outfile: OUTPUT,
      bundle: true,
      platform: "node",
      format: "cjs",
      target: "node20",
      logLevel: "warning",
    });
  },
};
