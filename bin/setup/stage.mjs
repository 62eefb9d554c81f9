import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./shell.mjs";

const STAMPS = join(root, "dist/stamps");
const isTest = (name) => name === "testing" || name.includes(".test.");

function addToHash(hash, path) {
  const full = join(root, path);
  const stats = statSync(full, { throwIfNoEntry: false });
  if (!stats || isTest(basename(path))) return;
  if (stats.isFile()) return void hash.update(path).update(readFileSync(full));
  for (const name of readdirSync(full).sort()) addToHash(hash, `${path}/${name}`);
}

/**
 * Runs a stage unless its outputs exist and were made from the same inputs. Both are paths from the project's root.
 * Any change of dependencies counts as a change of inputs, unless the stage lists the `packages` that it uses.
 * @param {{name: string, label: string, inputs: string[], outputs: string[], packages?: string[], run: () => Promise<unknown>}} stage
 */
export async function ensure({ name, label, inputs, outputs, packages, run }) {
  const hash = createHash("sha1");
  const dependencies = packages?.map((one) => `node_modules/${one}/package.json`) ?? ["package-lock.json"];
  for (const path of [...dependencies, ...inputs]) addToHash(hash, path);
  // Native add-ons are built for one version of Node.js.
  const wanted = `${hash.digest("hex")} ${process.versions.modules}`;
  const stamp = join(STAMPS, name);
  if ([stamp, ...outputs.map((path) => join(root, path))].every(existsSync) && readFileSync(stamp, "utf8") === wanted)
    return;

  console.log(`▸ ${label}…`);
  const startedAtMs = Date.now();
  rmSync(stamp, { force: true });
  await run();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, wanted);
  console.log(`✓ ${label} (${((Date.now() - startedAtMs) / 1000).toFixed(1)} s)`);
}
