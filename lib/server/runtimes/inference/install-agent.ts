import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@/lib/flow/step-error";
import { StartupError } from "../../base/startup-error";
import { AGENTS, type AgentName } from "../agents";

const QUIET = ["--no-audit", "--no-fund", "--no-update-notifier"];

async function npm(folder: string, args: string[]): Promise<void> {
  const child = spawn("npm", [...args, "--prefix", folder, ...QUIET], { stdio: ["ignore", 2, 2] });
  const [status] = await once(child, "exit").catch((error: unknown) => {
    throw new StartupError(`npm could not be started (${messageOf(error)}). It comes with Node.js.`);
  });
  if (status !== 0) throw new StartupError(`npm ${args[0]} failed, for the reason above. Nothing was changed.`);
}

export const removeAgent = (agentsDir: string, name: AgentName): Promise<void> =>
  rm(join(agentsDir, name), { recursive: true, force: true });

/**
 * Installs from the operator's npm registry, and replaces an earlier version only once that has worked.
 * With no `version`, npm takes the newest that runs on this Node.js. Throws `StartupError`.
 */
export async function installAgent(agentsDir: string, name: AgentName, version?: string): Promise<void> {
  const { package: packageName } = AGENTS[name];
  await mkdir(agentsDir, { recursive: true });
  const draft = await mkdtemp(join(agentsDir, ".installing-"));
  try {
    await writeFile(join(draft, "package.json"), JSON.stringify({ allowScripts: { [packageName]: true } }));
    await npm(draft, ["install", "--ignore-scripts", version ? `${packageName}@${version}` : packageName]);
    // Only the makers' own script runs, which picks the binary for this machine. Those of dependencies do not.
    await npm(draft, ["rebuild", packageName]);
    await chmod(draft, 0o755);
    await removeAgent(agentsDir, name);
    await rename(draft, join(agentsDir, name));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
