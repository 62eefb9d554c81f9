import { messageOf } from "@/lib/flow/step-error";
import { readSettings } from "../../../base/settings";
import { manual, step } from "../../../testing/flows";
import type { TestServer } from "../../../testing/test-server";
import { probeSystem } from "../jail/probe";

/** Whether the tests of `what` can run. If not, it says so past the reporter, and with CI set it fails instead. */
export async function canJail(what: string): Promise<boolean> {
  const reason = await probeSystem(readSettings({})).then(
    ({ python, hasNpm }) => (python && hasNpm ? undefined : "Containers need Python and npm."),
    messageOf,
  );
  if (reason === undefined) return true;
  if (process.env.CI) throw new Error(`The tests of ${what} may not be skipped in CI. ${reason}`);
  process.stderr.write(`\n!!! SKIPPED: the tests of ${what}. ${reason}\n\n`);
  return false;
}

export const js = (code: string, config = {}) => ({ runtime: "container", code, ...config });
export const py = (code: string, config = {}) => js(code, { language: "python", ...config });

export const flowOf = (...configs: object[]) => manual(...configs.map((config, at) => step(`s${at}`, "code", config)));

/** Runs one code step, and gives its record. */
export async function runStep({ api }: Pick<TestServer, "api">, config: object, input = {}) {
  const run = await api.runs.start({ flow: flowOf(config), ctx: { input } });
  return run.steps.s0 as NonNullable<typeof run.steps.s0>;
}
