import { spawn, type ChildProcess, type StdioOptions } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { DESCRIPTORS, IS_ROOT, jailArguments, jailEnvironment, type JailCaps, type JailPlan } from "./arguments";
import type { System } from "./system";

export interface Launched {
  child: ChildProcess;
  pipe(descriptor: number): Duplex;
  /** Of the jail's first process, as the server knows it. */
  pid: Promise<number>;
  /** Resolves with the command's status once every process has gone and all that they wrote has been read. */
  ended: Promise<number | undefined>;
}

/** Gives every user and group the same number inside the jail as outside. */
function mapUsers(pid: number): void {
  for (const file of ["uid_map", "gid_map"]) {
    const own = readFileSync(`/proc/self/${file}`, "utf8");
    writeFileSync(`/proc/${pid}/${file}`, own.replace(/^ *(\d+) +\d+/gm, "$1 $1"));
  }
}

export function launch(system: System, caps: JailCaps, plan: JailPlan, hasChannel: boolean): Launched {
  const stdio: StdioOptions = Array.from({ length: DESCRIPTORS.mapped + 1 }, () => "pipe");
  if (hasChannel) stdio[DESCRIPTORS.channel] = "ipc";
  const child = spawn(system.bwrap, jailArguments(system, caps, plan), {
    // Not among the arguments, which every user of the machine can read.
    env: jailEnvironment(plan) as NodeJS.ProcessEnv,
    cwd: "/",
    stdio,
    // A session of its own has no terminal to type into.
    detached: true,
  });

  const pipe = (descriptor: number) => child.stdio[descriptor] as Duplex;
  // Writing fails once the jail has gone, which `ended` reports.
  for (const stream of child.stdio) stream?.on("error", () => {});
  pipe(DESCRIPTORS.filter).end(system.filter);

  const pid = json(pipe(DESCRIPTORS.info)).then((info) => {
    const { "child-pid": first } = info as { "child-pid": number };
    if (IS_ROOT) {
      mapUsers(first);
      pipe(DESCRIPTORS.mapped).end("1");
    }
    return first;
  });

  // A child does not report `close` once its channel has been disconnected from this end.
  const drained = [1, 2, DESCRIPTORS.events].map((one) => new Promise((resolve) => pipe(one).once("close", resolve)));
  const ended = once(child, "exit").then(async ([status]) => {
    await Promise.all(drained);
    return (status as number | null) ?? undefined;
  });
  // Nothing waits for a spare until it is needed.
  ended.catch(() => {});
  return { child, pipe, pid, ended };
}
