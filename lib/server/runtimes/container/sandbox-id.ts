import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Names the data folder, which is where kept sandboxes are. Processes that share one are one machine. */
export function readMachineId(dataDir: string): string {
  const file = join(dataDir, "containers/machine");
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // If two processes both append, they still read the same opening.
    writeFileSync(file, randomBytes(4).toString("hex"), { flag: "a" });
  }
  return readFileSync(file, "utf8").slice(0, 8);
}

export const newSandboxId = (machineId: string): string => `sbx_${machineId}_${randomBytes(16).toString("hex")}`;

/** The machine that has a kept sandbox, or `undefined` if the text is not the id of one. */
export const machineOfSandbox = (id: string): string | undefined => /^sbx_([\da-f]{8})_[\da-f]{32}$/.exec(id)?.[1];
