import { run } from "./shell.mjs";

// An npm that started this hands down its options, and these two would install elsewhere or not at all.
export const npm = (args, options) =>
  run("npm", [...args, "--global=false", "--dry-run=false"], {
    shell: process.platform === "win32",
    env: { ...process.env, RUNNEL_SETTING_UP: "1" },
    ...options,
  });

export const packages = {
  name: "packages",
  label: "Installing packages (a minute, the first time)",
  inputs: [],
  outputs: ["node_modules/.package-lock.json"],
  async run() {
    // Unlike `npm ci`, this keeps what is already installed. It follows the lock file and leaves it alone.
    await npm(["install", "--no-save", "--include=dev", "--no-audit", "--no-fund"]);
  },
};
