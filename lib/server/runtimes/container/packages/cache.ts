import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Settings } from "../../../base/settings";
import { PACKAGES } from "../jail/arguments";
import type { LayerNames } from "./manifest";
import type { Mount } from "../../machine";
import { Shelf } from "../shelf";
import type { ContainerStep } from "../step";
import { createLocks } from "../../../base/locks";
import { install } from "./install";
import { manifestOf, TOOLS, type Manifest } from "./manifest";

const UNUSED_MS = 30 * 24 * 3_600_000;
const SITE_PACKAGES = `${PACKAGES}/pip/work/site`;
const PROGRAMS = { npm: "/node_modules/.bin", pip: `${SITE_PACKAGES}/bin` };

/** The network setting is part of it, so that a step does not work only while another's install is in the cache. */
function nameOf({ system, job }: ContainerStep, { tool, text }: Manifest): string {
  const { version } = (tool === "npm" ? system.node : system.python) ?? {};
  const hash = createHash("sha256").update(JSON.stringify([version, process.arch, job.grants.network, text]));
  return `${tool}-${hash.digest("hex")}`;
}

/** Finished installs, by project and content. */
export function createPackageCache({ dataDir, containers }: Settings) {
  const shelf = new Shelf(join(dataDir, "containers/packages"), { idleMs: UNUSED_MS, maxBytes: containers.storeBytes });
  const alone = createLocks();

  async function ensure(step: ContainerStep, manifest: Manifest): Promise<string> {
    const { call, defer } = step;
    const name = nameOf(step, manifest);
    const isThere = () => shelf.take(call.projectId, name, defer);
    if (await isThere()) return name;
    call.progress(`Installing packages with ${manifest.tool}`);
    const installOnce = async () => {
      if (await isThere()) return;
      const staged = await shelf.stage(defer);
      const bytes = await install(step, manifest, staged);
      // Another process may have finished the same install, and be using it.
      if (!(await isThere())) await shelf.put(call.projectId, name, staged, bytes, defer);
    };
    await alone(`${call.projectId} ${name}`, installOnce, call.signal);
    call.progress();
    return name;
  }

  return {
    sweep: () => shelf.sweep(),

    /** What a jail needs to have the step's packages. Where it lists none, a kept sandbox has those that it had. */
    async provide(step: ContainerStep, earlier: LayerNames = {}) {
      const manifest = manifestOf(step.job);
      const layers = { ...earlier, ...(manifest && { [manifest.tool]: await ensure(step, manifest) }) };
      const mounts: Mount[] = [];
      const path: string[] = [];
      const warnings: string[] = [];
      for (const tool of TOOLS) {
        const name = layers[tool];
        if (name === undefined) continue;
        const folder = await shelf.take(step.call.projectId, name, step.defer);
        // Only the folder that the server made is mounted. Anything in it could be a link to the server's files.
        if (folder) mounts.push({ from: join(folder, "files"), to: `${PACKAGES}/${tool}` });
        else warnings.push(`The sandbox's ${tool} packages have left the cache. List them in this step too.`);
        path.push(PROGRAMS[tool]);
      }
      const sitePackages = layers.pip && SITE_PACKAGES;
      const env: Record<string, string> = sitePackages ? { PYTHONPATH: sitePackages } : {};
      return { layers, mounts, path, env, sitePackages, warnings };
    },
  };
}
