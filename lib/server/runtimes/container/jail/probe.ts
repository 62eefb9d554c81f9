import { failure, stepError } from "@/lib/flow/step-error";
import type { Settings } from "../../../base/settings";
import { Jail } from "./jail";
import { findSystem, type System } from "./system";

const ADVICE: [RegExp, string][] = [
  [/Unknown option/, "Install bubblewrap 0.7 or later."],
  [/setpriv/, "A server that runs as root needs setpriv, from util-linux."],
  [/mount proc/, "In Docker, start the container with --security-opt systempaths=unconfined."],
  [
    /namespace|uid map|RTM_NEWADDR|not permitted/,
    "Allow this user to make user namespaces: docs/containers.md says how.",
  ],
];

/** Finds what a jail needs, and starts one. Throws a `StepError` that says what is missing. */
export async function probeSystem(settings: Settings): Promise<System> {
  const system = await findSystem(settings);
  let output = "";
  const keep = (chunk: Buffer) => void (output += chunk);
  const jail = new Jail(system, settings.containers, { command: ["node", "--version"], stdout() {}, stderr: keep });
  jail.endAfter(60_000, failure("unavailable", "it did not start"));
  const { exitStatus, verdict } = await jail.wait();
  if (exitStatus === 0) return system;
  const cause = output.trim().split("\n")[0] || (verdict?.message ?? `status ${exitStatus}`);
  const advice = ADVICE.find(([pattern]) => pattern.test(cause))?.[1] ?? "";
  throw stepError("unavailable", `Bubblewrap cannot start a container on this server (${cause}). ${advice}`.trim());
}
