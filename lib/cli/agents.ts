import { mkdirSync } from "node:fs";
import { AGENT_NAMES, AGENTS, listAgents } from "@/lib/server/runtimes/agents";
import { installAgent, removeAgent } from "@/lib/server/runtimes/inference/install-agent";
import { readSettings } from "@/lib/server/base/settings";
import { UsageError } from "./exit";

/** Reads `NAME` or `NAME@VERSION`. */
function readChoice(text: string) {
  const [, asked, version] = /^([a-z]+)(?:@(\w[\w.+-]*))?$/i.exec(text.trim()) ?? [];
  const name = AGENT_NAMES.find((known) => known === asked?.toLowerCase());
  if (name) return { name, version };
  const why =
    asked === "fx"
      ? 'The makers of fx do not publish its command on npm, where "fx" is an unrelated JSON viewer.'
      : `"${text}" is not a coding agent, or one with @VERSION.`;
  throw new UsageError(`${why} Choose from ${AGENT_NAMES.join(", ")}.`);
}

export async function showAgents(): Promise<void> {
  for (const { name, version } of await listAgents(readSettings(process.env).agentsDir))
    console.log(`${name.padEnd(10)}${(version ?? "not installed").padEnd(15)}${AGENTS[name].package}`);
}

export async function installAgents(texts: string[]): Promise<void> {
  const choices = texts.map(readChoice);
  const { dataDir, agentsDir } = readSettings(process.env);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  // A jail may run as another user than the server.
  process.umask(0o022);
  for (const { name, version } of choices) {
    console.error(`Installing ${name} from ${AGENTS[name].package}…`);
    await installAgent(agentsDir, name, version);
  }
  await showAgents();
}

export async function removeAgents(texts: string[]): Promise<void> {
  for (const { name } of texts.map(readChoice)) await removeAgent(readSettings(process.env).agentsDir, name);
  await showAgents();
}
