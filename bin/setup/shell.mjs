import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const root = join(import.meta.dirname, "../..");

/** Runs a program in the project's root, and throws if it fails. */
export async function run(command, args, options = {}) {
  const [code, signal] = await once(spawn(command, args, { cwd: root, stdio: "inherit", ...options }), "exit");
  if (code !== 0) throw new Error(`${[command, ...args].join(" ")} failed (${signal ?? `exit code ${code}`}).`);
}

/** Runs a package's command with this Node.js, which needs no shell on any system. */
export function runPackage(name, args, { command = name, ...options } = {}) {
  const manifest = join(root, "node_modules", name, "package.json");
  const { bin } = JSON.parse(readFileSync(manifest, "utf8"));
  return run(
    process.execPath,
    [join(dirname(manifest), typeof bin === "string" ? bin : bin[command]), ...args],
    options,
  );
}
