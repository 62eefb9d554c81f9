import { readdirSync } from "node:fs";
import { join } from "node:path";
import { packages } from "./packages.mjs";
import { root } from "./shell.mjs";
import { ensure } from "./stage.mjs";

export const isForCheckout = (stage) => !stage.isOnlyForPackage;

/**
 * Installs the packages, then brings the stages of bin/build that `wanted` picks up to date.
 * Each file there exports a `stage`; its `after` names the stages that must come first.
 */
export async function setUp(wanted = isForCheckout) {
  await ensure(packages);
  const stages = new Map();
  for (const file of readdirSync(join(root, "bin/build")).sort()) {
    const { stage } = await import(`../build/${file}`);
    stages.set(stage.name, { ...stage, inputs: [`bin/build/${file}`, ...stage.inputs] });
  }
  const done = new Set();
  async function build(name) {
    if (done.has(name)) return;
    done.add(name);
    for (const earlier of stages.get(name).after ?? []) await build(earlier);
    await ensure(stages.get(name));
  }
  for (const stage of stages.values()) if (wanted(stage)) await build(stage.name);
}
