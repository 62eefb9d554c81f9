import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../base/installation";
import type { Environment } from "../base/settings";
import { AS_OWNER, TEST_TOKEN } from "./people";

// A folder in which Runnel has been installed, to test that in place of the checkout.
const { RUNNEL_E2E_INSTALL } = process.env;
const TESTED_PACKAGE = RUNNEL_E2E_INSTALL ? join(RUNNEL_E2E_INSTALL, "node_modules/runnel") : PACKAGE_ROOT;

/** The built `runnel` command, untouched by the settings of whoever runs the tests. */
export function spawnRunnel(args: string[], environment: Environment = {}, cwd?: string) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(RUNNEL_|DAYTONA_|PORT$|DATABASE_URL$|(HTTPS?|NO)_PROXY$)/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...environment } as NodeJS.ProcessEnv;
  const child = spawn(process.execPath, [join(TESTED_PACKAGE, "bin/runnel.mjs"), ...args], { env, cwd });
  const printed = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (printed.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (printed.stderr += text));
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...printed }));
  return { child, printed, ended };
}

/** A command that listens on a free port, once it has printed which. */
async function spawnListening(command: string, environment: Environment) {
  const { child, printed, ended } = spawnRunnel([command], {
    PORT: "0",
    RUNNEL_ADMIN_TOKEN: TEST_TOKEN,
    ...environment,
  });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const address = / at (http\S+)\s/.exec(printed.stdout)?.[1];
      if (address) resolve(address);
    });
    void ended.then(({ stderr }) => reject(new Error(stderr)));
  });
  return {
    url,
    pid: child.pid,
    printed,
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

export const spawnServer = (environment: Environment) => spawnListening("serve", environment);

export async function spawnWorker(environment: Environment) {
  const worker = await spawnListening("worker", { RUNNEL_METRICS_TOKEN: TEST_TOKEN, ...environment });
  async function metric(name: string): Promise<number> {
    const text = await (await fetch(`${worker.url}/metrics`, { headers: AS_OWNER })).text();
    return Number(new RegExp(`^${name} (.+)`, "m").exec(text)?.[1]);
  }
  return { ...worker, metric };
}
