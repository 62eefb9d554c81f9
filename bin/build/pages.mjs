import { runPackage } from "../setup/shell.mjs";

export const stage = {
  name: "pages",
  label: "Building the editor",
  inputs: ["app", "components", "examples", "lib", "next.config.mjs", "postcss.config.mjs"],
  outputs: [".next/BUILD_ID"],
  run: () => runPackage("next", ["build"], { env: { ...process.env, NODE_ENV: "production" } }),
};
