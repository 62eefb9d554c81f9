// The guest program that runs a command, such as npm or pip, with the proxy in place.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { CommandJob } from "../../wire";
import { receiveJob } from "./hand-over";

void receiveJob().then((text) => {
  const { files, command } = JSON.parse(text) as CommandJob;
  for (const [name, content] of Object.entries(files)) writeFileSync(name, content);
  const [program = "", ...args] = command;
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 1, 2] });
  if (error) console.error(error.message);
  process.exit(status ?? 1);
});
