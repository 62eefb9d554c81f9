import { chmodSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/shell.mjs";

const LAUNCHER = "lib/server/runtimes/inference/guest/launch.sh";
const OUTPUT = "dist/agents";

export const stage = {
  name: "agents",
  label: "Building the coding agents' launchers",
  inputs: [LAUNCHER],
  outputs: [OUTPUT],
  async run() {
    rmSync(join(root, OUTPUT), { recursive: true, force: true });
    // Copies, because an npm package cannot hold links.
    for (const name of ["opencode", "pi", "claude", "codex"]) {
      cpSync(join(root, LAUNCHER), join(root, OUTPUT, name));
      chmodSync(join(root, OUTPUT, name), 0o755);
    }
  },
};
