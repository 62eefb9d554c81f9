// A stand-in for the server in a process of its own, which a test can run as another user, or kill.
import { fork } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { StepRecord } from "@/lib/flow/record";
import { PACKAGE_ROOT } from "../../../base/installation";
import { scratchFolder } from "../../../testing/scratch";
import { flowOf } from "./containers";

/** Makes a copy of what a container needs that every user can read, as the project's folder may be closed to them. */
export function buildHost(): string {
  const root = scratchFolder();
  chmodSync(root, 0o755);
  for (const path of ["package.json", "dist/container"])
    cpSync(join(PACKAGE_ROOT, path), join(root, path), { recursive: true });
  buildSync({
    entryPoints: [join(import.meta.dirname, "host-main.ts")],
    outfile: join(root, "host.mjs"),
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    format: "esm",
  });
  return root;
}

export function startHost(root: string, uid: number | undefined, environment = {}) {
  const dataDir = mkdtempSync(join(root, "data-"));
  if (uid !== undefined) chownSync(dataDir, uid, uid);
  const env = { PATH: process.env.PATH, RUNNEL_DATA_DIR: dataDir, ...environment } as unknown as NodeJS.ProcessEnv;
  const child = fork(join(root, "host.mjs"), { uid, gid: uid, cwd: root, env, execArgv: [] });
  const exited = once(child, "exit");
  return {
    dataDir,
    async run(config: object): Promise<StepRecord> {
      child.send(flowOf(config));
      const died = exited.then(() => Promise.reject(new Error("The host has exited.")));
      return (await Promise.race([once(child, "message"), died]))[0];
    },
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
