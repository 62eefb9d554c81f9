import { bundleHosts, stage as runner } from "./runner.mjs";

export const stage = {
  name: "preview",
  label: "Building the preview's workers",
  inputs: [...runner.inputs, "bin/build/runner.mjs", "lib/preview/frame"],
  outputs: ["public/sandbox/preview"],
  run: () => bundleHosts(["lib/preview/frame/frame.ts", "lib/preview/frame/workers/*.ts"], "public/sandbox/preview"),
};
