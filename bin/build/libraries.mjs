import { buildBundles } from "../libraries/bundles.mjs";
import { buildTypes } from "../libraries/types.mjs";

export const stage = {
  name: "libraries",
  label: "Bundling the scripts' libraries",
  inputs: [
    "bin/libraries",
    "lib/script/libraries",
    "lib/script/guest",
    "lib/script/values",
    "lib/script/trace",
    "lib/script/probe.ts",
    "lib/script/errors",
    "lib/script/job.ts",
    "lib/script/n8n",
    "lib/script/library-catalog.ts",
    "lib/script/value-preview.ts",
    "lib/script/network.ts",
    "lib/flow",
    "lib/formats",
  ],
  outputs: ["public/sandbox/libraries", "public/sandbox/types"],
  run: () => Promise.all([buildBundles(), buildTypes()]),
};
