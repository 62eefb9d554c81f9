import { run } from "./shell.mjs";

const npm = (...args) => run("npm", args, { shell: process.platform === "win32" });

export const packages = {
  name: "packages",
  label: "Installing packages (a few minutes, the first time)",
  inputs: [],
  outputs: ["node_modules/.package-lock.json"],
  async run() {
    // Unlike `npm ci`, this keeps what is already installed. It follows the lock file and leaves it alone.
    await npm("install", "--no-save", "--include=dev", "--no-audit", "--no-fund");
    // SQLite's add-on loads only in the version of Node.js that it was built for.
    const loadSqlite = ["--eval", "new (require('better-sqlite3'))()"];
    await run(process.execPath, loadSqlite, { stdio: "ignore" }).catch(() => npm("rebuild", "better-sqlite3"));
  },
};
